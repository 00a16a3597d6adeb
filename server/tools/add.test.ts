import fs from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { dangersOf, filesShown, objectFiles, roundTrip } from './testing/repository-state';
import { PlanOutdated } from './tool';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const STAGED = 'git -c core.quotePath=false diff --cached --name-only --no-renames | paste -sd,';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

describe('git_add', () => {
  test.each([
    ['a file', 'echo 2 >f; echo 3 >g', ['f'], 'f'],
    ['a deletion', 'rm f', ['./f'], 'f'],
    ['a folder, without its ignored files', 'echo 2 >docs/d; touch docs/n docs/.env', ['docs/'], 'docs/d,docs/n'],
    ['a deleted folder', 'rm -r docs', ['docs'], 'docs/d'],
    ['a glob, in any folder', 'touch a.ts docs/b.ts c.md', ['*.ts'], 'a.ts,docs/b.ts'],
    [
      'a double star that stands for no folder',
      'mkdir docs/x; touch docs/a.ts docs/x/b.ts c.ts',
      ['docs/**/*.ts'],
      'docs/a.ts,docs/x/b.ts',
    ],
    ['a name that looks like a glob', 'touch "[id].ts" i.ts', ['[id].ts'], '[id].ts'],
    [
      'a deleted file that looks like a glob',
      'touch "[id].ts"; git add .; git commit -qm t; rm "[id].ts"; touch i.ts',
      ['[id].ts'],
      '[id].ts',
    ],
    [
      'names that look like an option or magic',
      'touch -- -A ":(exclude)f" other',
      ['-A', ':(exclude)f'],
      '-A,:(exclude)f',
    ],
    ['a tracked file in an ignored folder', 'echo docs >.git/info/exclude; echo 2 >docs/d', ['docs/d'], 'docs/d'],
    ['a file that became a folder', 'rm f; mkdir f; touch f/x', ['f'], 'f,f/x'],
    ['a folder that became a link', 'rm -r docs; ln -s .. docs', ['.'], 'docs,docs/d'],
    ['nothing, for an empty folder', 'mkdir empty', ['empty'], ''],
  ])('stages %s', async (_name, setup, paths, staged) => {
    const repo = box.repository(setup);
    const { outcome } = await roundTrip(box, repo.path, 'git_add', { paths });
    expect(outcome).toEqual({ stagedPaths: paths });
    expect(repo.sh(STAGED)).toBe(staged);
  });

  test('stages all or nothing, and says why not', async () => {
    const repo = box.repository('echo 2 >f; touch .env ../outside; ln -s .. up; git init -q nested; touch nested/x');
    for (const [path, code] of [
      ['nope', 'path-not-found'],
      ['*.nope', 'path-not-found'],
      ['.en?', 'path-not-found'],
      ['../outside', 'path-not-found'],
      ['up/outside', 'path-not-found'],
      ['.git/config', 'path-not-found'],
      ['.env', 'git-error'],
      ['nested/x', 'git-error'],
    ]) {
      await expect(box.call('git_add', { paths: ['f', path] }, repo.path), path).rejects.toMatchObject({ code });
    }
    expect(repo.sh(STAGED)).toBe('');
  });

  test('binds the content that it would stage and nothing else', async () => {
    const repo = box.repository('echo 2 >f');
    const digest = async () => (await box.plan('git_add', { paths: [`${repo.path}/f`] }, repo.path)).digest;
    const first = await digest();
    repo.sh('echo 3 >g; git add g; touch f new');
    expect(await digest()).toBe(first);
    repo.sh('echo 3 >f');
    expect(await digest()).not.toBe(first);
  });

  test('stages what was shown, though the file is edited just before it runs', async () => {
    const repo = box.repository('echo shown >f');
    const call = await box.plan('git_add', { paths: ['f'] }, repo.path);
    repo.sh('echo other >f; git status');
    await call.run();
    expect(repo.sh('git show :f; git status -s')).toBe('shown\nMM f');
  });

  test('keeps what was staged meanwhile, and leaves a lock that is not its own', async () => {
    const repo = box.repository('echo 2 >f');
    const [first, second] = [
      await box.plan('git_add', { paths: ['f'] }, repo.path),
      await box.plan('git_add', { paths: ['f'] }, repo.path),
    ];
    repo.sh('touch .git/index.lock');
    await expect(first.run()).rejects.toThrow(/index.lock exists/);
    repo.sh('rm .git/index.lock; echo 3 >g; git add g');
    await expect(second.run()).rejects.toBeInstanceOf(PlanOutdated);
    expect(repo.sh(`${STAGED}; test ! -e .git/index.lock`)).toBe('g');
  });

  test('flags and masks a secret, and leaves no object of it', async () => {
    const repo = box.repository(`echo "token = ${TOKEN}" >config`);
    const objects = objectFiles(repo.path);
    const call = await box.plan('git_add', { paths: ['.'] }, repo.path);
    expect(dangersOf(call)).toEqual(['secret']);
    expect(filesShown(call)).toMatchObject([{ path: 'config', status: 'added' }]);
    expect(JSON.stringify([call.plan, call.evidence])).not.toContain(TOKEN);
    expect(objectFiles(repo.path)).toEqual(objects);
  });

  test('stages among thousands of files just what git would', async () => {
    const repo =
      box.repository(`mkdir many; (cd many; seq 1200 | xargs touch); echo a >many/1; git add .; git commit -qm many
      echo b >many/1; chmod +x many/2; rm many/3 many/4 many/5; mkdir many/4; touch many/4/in many/new many/announced
      ln -s 1 many/5; git add -N many/announced; touch many/6; echo unseen >many/7; git update-index --assume-unchanged many/7`);
    const expected = repo.sh('cp .git/index .git/copy; export GIT_INDEX_FILE=.git/copy; git add .; git write-tree');
    await box.call('git_add', { paths: ['.'] }, repo.path);
    expect(repo.sh('git write-tree')).toBe(expected);
    expect(repo.sh('git diff --cached --name-only --no-renames | wc -l')).toBe('8');
  });

  test('takes more paths than fit on a command line', async () => {
    const repo = box.repository();
    const paths = Array.from({ length: 1500 }, (_, at) => `${'n'.repeat(200)}${at}`);
    for (const path of paths) fs.writeFileSync(`${repo.path}/${path}`, '');
    await box.call('git_add', { paths }, repo.path);
    expect(repo.sh('git diff --cached --name-only | wc -l')).toBe('1500');
  });
});
