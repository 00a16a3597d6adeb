import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isValidRefName } from './ref-names';
import { parseRevision, resolveRevision } from './revisions';
import { sharedSandbox } from './testing/sandbox';

const box = await sharedSandbox();
const textOf = (pieces: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength });
const ODD = [...'/.@{}~^:?*[\\- \n\t\x7fé', '..', '.lock', '@{'];

test('ref names are judged as git judges them', () => {
  const names = fc.sample(textOf([...ODD, ...'aaaaaaaaaaaaaaaa////....'], 5), { seed: 1, numRuns: 300 });
  const differing = names.filter((name) => {
    const ref = `refs/heads/${name}`;
    return isValidRefName(ref) !== (spawnSync('git', ['check-ref-format', ref]).status === 0);
  });
  expect(differing).toEqual([]);
});

test('no text parses to an option, a control character or a way out of the refs folder', () => {
  const property = fc.property(
    fc.oneof(textOf([...ODD, '\0', 'a', 'main', '1'], 8), fc.string({ unit: 'binary' })),
    (text) => {
      const { name = 'refused', steps = '' } = parseRevision(text) ?? {};
      // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
      expect(name + steps).not.toMatch(/^[-/]|[\x00-\x20\x7f:]|\.\.|@\{/);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 20_000 });
});

test('whatever resolves is the commit that git would choose', async () => {
  const { path, sh } = box.repository(`git merge -q feat -m merged; git update-ref refs/remotes/origin/main feat
    git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main; git tag tree HEAD^{tree}; git pack-refs --all; git branch loose v1`);
  const repo = await box.open(path);
  const id = sh('git rev-parse HEAD');
  const names = [
    'HEAD',
    '@',
    'main',
    'loose',
    'v1',
    'tree',
    'origin',
    'origin/main',
    'heads/feat',
    'refs/tags/v1',
    'ORIG_HEAD',
    'nope',
    id,
    id.slice(0, 7).toUpperCase(),
  ];
  const steps = fc.string({
    unit: fc.constantFrom('~', '^', '~2', '^2', '^0', '~0', '^{}', '^{commit}'),
    maxLength: 3,
  });
  const texts = fc
    .sample(fc.tuple(fc.constantFrom(...names), steps), { seed: 3, numRuns: 400 })
    .map((parts) => parts.join(''));
  const input = texts.map((text) => `${text}^{commit}\n`).join('');
  const answers = spawnSync('git', ['cat-file', '--batch-check=%(objectname)'], {
    cwd: path,
    env: box.env,
    input,
    encoding: 'utf8',
  }).stdout.split('\n');

  const resolved = await Promise.all(
    texts.map(async (text) => (await resolveRevision(repo, text))?.commit ?? `${text}^{commit} missing`),
  );
  expect(resolved).toEqual(answers.slice(0, -1));
});

test('names that git would guess at mean nothing', async () => {
  const { path, sh } = box.repository('git tag refs/heads/ghost; git rev-parse HEAD >.git/stray');
  const repo = await box.open(path);
  for (const text of [
    'refs/heads/ghost',
    `refs/heads/v1-1-g${sh('git rev-parse --short HEAD')}`,
    'stray',
    'refs/../HEAD',
  ]) {
    expect([text, await resolveRevision(repo, text)]).toEqual([text, undefined]);
  }
});
