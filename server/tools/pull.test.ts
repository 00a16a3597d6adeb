import { expect, test } from 'vitest';
import { sandboxWithRemote, TRANSPORTS } from '../git/testing/servers-sandbox';

test.for(TRANSPORTS)('fast-forwards over $name and keeps unrelated edits', async ({ start, skip }, context) => {
  context.skip(Boolean(skip));
  const { box, repo, othersPush } = await sandboxWithRemote(start);
  othersPush('echo theirs >g');
  repo.sh('echo mine >f; git add f; echo mine >loose; touch -d 2001-01-01 g');
  await box.call('git_pull', {}, repo.path);
  expect(repo.sh('git log -1 --format=%s; cat g; git status --short')).toBe('theirs\ntheirs\nM  f\n?? loose');
  expect((await box.call('git_pull', {}, repo.path)).message).toMatch(/up to date/);
});

test.each([
  ['an edit', 'f', 'uncommitted-changes'],
  ['an untracked file', 'loose', 'git-error'],
  ['an ignored file', '.env', 'git-error'],
])('does not overwrite %s', async (_what, file, code) => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  othersPush(`echo theirs >${file}`);
  repo.sh(`echo mine >${file}`);
  await expect(box.call('git_pull', {}, repo.path)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(file),
  });
  expect(repo.sh(`git log -1 --format=%s; cat ${file}`)).toBe('c2\nmine');
});

test('a branch that is ahead stays, and one that has diverged is not-fast-forward', async () => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  repo.sh('git commit -q --allow-empty -m mine; git config pull.rebase true');
  expect((await box.call('git_pull', {}, repo.path)).message).toMatch(/up to date/);
  othersPush();
  await expect(box.call('git_pull', {}, repo.path)).rejects.toMatchObject({ code: 'not-fast-forward' });
  expect(repo.sh('git log -1 --format=%s; git log -1 --format=%s origin/main')).toBe('mine\ntheirs');
});

test("follows the upstream's name, also in a linked worktree", async () => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  repo.sh('git worktree add -q --track -b work ../linked origin/main');
  othersPush();
  await box.call('git_pull', {}, `${repo.path}/../linked`);
  expect(repo.sh('git log -1 --format=%s work; git log -1 --format=%s main; cat ../linked/theirs')).toBe(
    'theirs\nc2\ntheirs',
  );
});

test('fills a repository that has no commit yet', async () => {
  const { box, url } = await sandboxWithRemote();
  box.sh(`git init -q fresh; git -C fresh remote add origin ${url}`, box.workspace);
  await box.call('git_pull', { branch: 'main' }, `${box.workspace}/fresh`);
  expect(box.sh('cd fresh; git log -1 --format=%s; git status --short', box.workspace)).toBe('c2');
});

test.each([
  ['git switch -q --detach', {}],
  ['git merge -q --no-commit feat', {}],
  ['true', { branch: 'main:refs/heads/feat' }],
  ['true', { branch: 'missing' }],
])('after %j, %j is git-error', async (script, params) => {
  const { box, repo } = await sandboxWithRemote();
  repo.sh(script);
  await expect(box.call('git_pull', params, repo.path)).rejects.toMatchObject({ code: 'git-error' });
});

test('an undo takes the branch and its files back, and keeps what was fetched', async () => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  othersPush('echo theirs >g; echo new >added; rm docs/d');
  repo.sh('echo mine >f');
  const state = () => repo.sh('git rev-parse HEAD; git ls-files -s; git status --short; cat f g docs/d');
  const before = state();
  const planned = await box.plan('git_pull', {}, repo.path);
  expect((await planned.inspect()).result).toBeUndefined();
  const { newCommit } = await planned.run();
  expect(await planned.inspect()).toMatchObject({ result: { newCommit } });
  await box.call('undo', { callId: planned.callId }, repo.path);
  expect([state(), repo.sh('git rev-parse origin/main')]).toEqual([before, newCommit]);
});
