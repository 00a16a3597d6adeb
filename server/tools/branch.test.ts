import { expect, test } from 'vitest';
import { failureOf } from '../git/testing/programs';
import { sharedSandbox } from '../git/testing/sandbox';

const box = await sharedSandbox();
const REMOTE = 'git remote add origin ../elsewhere; git update-ref refs/remotes/origin/main feat';

test('creates the branch at the resolved commit, without switching or tracking', async () => {
  const repo = box.repository(`${REMOTE}; git config branch.autoSetupMerge always`);
  const commit = repo.sh('git rev-parse feat');
  const planned = await box.plan('git_branch', { name: 'fünf/日本', from: 'origin/main' }, repo.path);
  expect(planned.plan).toMatchObject({
    branch: 'fünf/日本',
    newCommit: commit,
    effects: [{ kind: 'ref', change: 'create', ref: 'refs/heads/fünf/日本', from: null, to: commit }],
  });
  expect(await planned.inspect()).toEqual({ found: 'The branch fünf/日本 was not created.' });

  const result = await planned.run();
  expect(result).toMatchObject({ name: 'fünf/日本', hash: commit });
  expect(repo.sh("git for-each-ref --format='%(objectname)%(upstream)%(HEAD)' refs/heads/fünf")).toBe(commit);
  expect((await planned.inspect()).result).toEqual(result);
});

const refusing = box.repository(`${REMOTE}; git branch packed/inner; git pack-refs --all; git branch loose/inner`);

test.each([
  ...['a b', 'a..b', 'a.lock', 'a/', '.a', 'a\n', 'a:b', 'a@{1}', '-D', 'x'.repeat(300)],
  ...['@', 'HEAD', 'FETCH_HEAD', 'refs/heads/x', 'heads/x', 'origin/x', 'a'.repeat(40), 'B'.repeat(64)],
  ...['a\u202eb', 'a\u200bb', 'a\u00a0b', 'a\u3164', 'a\ud800'],
  ...['feat/inner', 'packed', 'loose', 'loose/inner/most'],
])('refuses the name %j when planning', async (name) => {
  expect(await failureOf(box.plan('git_branch', { name }, refusing.path))).toMatchObject({ code: 'git-error' });
});

test.each(['feat', 'loose/inner'])('%s already exists', async (name) => {
  expect(await failureOf(box.plan('git_branch', { name }, refusing.path))).toMatchObject({
    code: 'branch-already-exists',
  });
});

test.each(['nope', '--all', 'HEAD~9', 'HEAD:f', 'HEAD^{tree}', '1'.repeat(40)])('%s is no start', async (from) => {
  expect(await failureOf(box.plan('git_branch', { name: 'n', from }, refusing.path))).toMatchObject({
    code: 'from-not-found',
  });
});

test('says so when there is no commit yet', async () => {
  const failure = await failureOf(box.plan('git_branch', { name: 'n' }, box.emptyRepository().path));
  expect(failure).toMatchObject({ code: 'from-not-found', message: expect.stringContaining('no commit') });
});

test('leaves alone a branch that appears between plan and run', async () => {
  const repo = box.repository();
  const planned = await box.plan('git_branch', { name: 'n' }, repo.path);
  repo.sh('git branch n feat');
  expect(await failureOf(planned.run())).toMatchObject({ code: 'branch-already-exists' });
  expect(repo.sh('git log -1 --format=%s n')).toBe('feat');
});

test('the digest follows the start commit and nothing else', async () => {
  const repo = box.repository();
  const digest = async () => (await box.plan('git_branch', { name: 'n' }, repo.path)).digest;
  const first = await digest();
  repo.sh('echo edit >f; git branch other; git config user.name Other; git gc -q');
  expect(await digest()).toBe(first);
  repo.sh('git commit -qam later');
  expect(await digest()).not.toBe(first);
});
