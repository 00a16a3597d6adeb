import fc from 'fast-check';
import type { TokenNode } from 'react-diff-view';
import { expect, test } from 'vitest';
import { highlight, parseHunks } from './highlight';

const textOf = (tokens: TokenNode[]): string =>
  tokens.map((token) => token.value ?? textOf(token.children ?? [])).join('');

const PIECES = [
  'const ',
  '"',
  '`',
  '/*',
  '*/',
  '<a>',
  '&amp;',
  '\r',
  '\t',
  ' ',
  '😀',
  '😁',
  '\u202E',
  'x',
  '-- a',
  '++ b',
  '@@',
  'diff --git a b',
  '\\',
];

test('colouring shows every line of a patch exactly as it is, however far into the file', () => {
  const line = fc.tuple(fc.constantFrom('+', '-', ' '), fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 }));
  const path = fc.constantFrom(
    'a.ts',
    'a.tsx',
    'a.html',
    'a.md',
    'a.py',
    'Dockerfile',
    'a.unknown',
    'constructor',
    'a.extend',
  );
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), fc.constantFrom(1, 5_000_000), path, (lines, start, path) => {
      const hunks = parseHunks([`@@ -${start},9 +${start},9 @@`, ...lines.map((parts) => parts.join(''))].join('\n'));
      const tokens = highlight(hunks, path);
      for (const [side, other] of [
        ['old', '+'],
        ['new', '-'],
      ] as const) {
        const expected = lines.filter(([sign]) => sign !== other).map(([, text]) => text);
        expect(expected.map((_, index) => textOf(tokens[side][start - 1 + index]))).toEqual(expected);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
