import fc from 'fast-check';
import { expect, test } from 'vitest';
import { revealInvisible, splitInvisible } from './invisible';

test.each([
  ['safe\u202Etxt.exe', 'safe[U+202E]txt.exe'],
  ['ma\u200Bin', 'ma[U+200B]in'],
  ['ma\u200Din', 'ma[U+200D]in'],
  ['a\u00A0b\u3164c\u2800', 'a[U+00A0]b[U+3164]c[U+2800]'],
  ['tag\u{E0041}', 'tag[U+E0041]'],
  ['two\nlines\t', 'two[U+000A]lines[U+0009]'],
  ['😀\u{E0100}\uFE0F', '😀[U+E0100][U+FE0F]'],
])('%j is revealed', (text, revealed) => {
  expect(revealInvisible(text)).toBe(revealed);
});

test.each(['fix: naïve café', '修正 バグ', 'שלום', '❤️ 👩🏽‍💻'])('%s is left alone', (text) => {
  expect(revealInvisible(text)).toBe(text);
});

test('text of many lines keeps its tabs and line ends, but not a lone carriage return', () => {
  expect(splitInvisible('a\tb\r\nc\rd', true).map(({ text }) => text)).toEqual(['a\tb\r\nc', 'U+000D', 'd']);
});

test('the parts add up to the text, and no direction control is left plain', () => {
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 1 }),
    fc.constantFrom('\u202E', '\u2066', '\u200D', '😀'),
  );
  fc.assert(
    fc.property(fc.string({ unit }), fc.boolean(), (text, multiline) => {
      const parts = splitInvisible(text, multiline);
      const restored = parts.map((part) =>
        part.invisible ? String.fromCodePoint(Number.parseInt(part.text.slice(2), 16)) : part.text,
      );
      expect(restored.join('')).toBe(text);
      expect(parts.filter((part) => !part.invisible && /\p{Bidi_Control}/u.test(part.text))).toEqual([]);
    }),
    { seed: 1 },
  );
});
