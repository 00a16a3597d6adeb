import { expect, test } from 'vitest';
import { failureOf, interceptGit, tripwire } from '../git/testing/programs';
import { createSandbox, sharedSandbox } from '../git/testing/sandbox';

const box = await sharedSandbox();
const HEAD = 'git symbolic-ref -q HEAD || git log -1 --format="detached %s"';
const remote = (name: string) => `git remote add ${name} ../elsewhere; git update-ref refs/remotes/${name}/x feat;`;
/** Makes the branch `other` from main with this change. */
const other = (change: string) =>
  `git switch -qc other; ${change}; git add -Af; git commit -qm other; git switch -q main;`;

test.each([
  ['feat', '', 'refs/heads/feat'],
  ['refs/heads/feat', '', 'refs/heads/feat'],
  ['feat', 'git tag feat v1', 'refs/heads/feat'],
  ['refs/tags/feat', 'git tag feat v1', 'detached c1'],
  ['HEAD', '', 'refs/heads/main'],
  ['v1', '', 'detached c1'],
  ['HEAD~1', '', 'detached c1'],
  ['origin/x', remote('origin'), 'detached feat'],
  ['feat', 'git switch -q --orphan fresh', 'refs/heads/feat'],
  ['feat', 'rm f', 'refs/heads/feat'],
  ['feat', 'echo feat >f; git add f', 'refs/heads/feat'],
  ['feat', 'mkdir -p new/empty', 'refs/heads/feat'],
  ['other', other('rm -r docs; echo file >docs'), 'refs/heads/other'],
  ['other', other('rm f; mkdir f; echo 1 >f/inner'), 'refs/heads/other'],
])('switches to %s after `%s`', async (ref, setup, head) => {
  const repo = box.repository(setup);
  const planned = await box.plan('git_checkout', { ref }, repo.path);
  const result = await planned.run();
  expect(repo.sh(HEAD)).toBe(head);
  expect(repo.sh('git status --porcelain')).toBe('');
  expect(/detached/.test(result.message)).toBe(head.startsWith('detached'));
  expect((await planned.inspect()).result).toEqual(result);
});

test.each([
  ['f', 'echo MINE >f', 'ref-not-found', 'f'],
  ['-', 'git switch -q feat', 'ref-not-found', '-'],
  ['@{-1}', 'git switch -q feat', 'ref-not-found', '@{-1}'],
  [':/c1', '', 'ref-not-found', ':/c1'],
  ['refs/heads/x', remote('origin'), 'ref-not-found', 'x'],
  ['refs/heads/-f', 'git update-ref refs/heads/-f feat', 'git-error', 'misread'],
  ['x', remote('origin') + remote('up'), 'git-error', 'origin/x, up/x'],
  ['feat', 'echo MINE >f', 'uncommitted-changes', 'to f would'],
  ['feat', 'echo MINE >new; git add new', 'uncommitted-changes', 'to new would'],
  ['feat', 'mkdir new; echo MINE >new/a; git add new', 'uncommitted-changes', 'new/a'],
  ['feat', 'touch new; git add -N new', 'uncommitted-changes', 'new'],
  ['other', `${other('rm f')} git rm -q f; mkdir f; echo MINE >f/.env`, 'git-error', 'f/.env'],
  ['feat', 'echo MINE >new', 'git-error', ': new.'],
  ['feat', 'ln -s nowhere new', 'git-error', ': new.'],
  ['feat', 'mkdir new; echo MINE >new/.env', 'git-error', 'new/.env'],
  ['feat', 'rm f; mkdir f; echo MINE >f/.env', 'uncommitted-changes', 'to f would'],
  ['other', `${other('echo theirs >.env')} echo MINE >.env`, 'git-error', '.env'],
  ['other', `${other('mkdir .env; touch .env/a')} echo MINE >.env`, 'git-error', '.env'],
  ['other', `${other('mkdir lib; touch lib/a')} ln -s docs lib`, 'git-error', ': lib.'],
  ['other', `${other('rm -r docs; touch docs')} echo MINE >docs/.env`, 'git-error', 'docs/.env'],
  [
    'v1',
    'echo m >f; git commit -qam m; git merge -q feat || true',
    'git-error',
    'merge is in progress, with changes to f',
  ],
  ['v1', 'echo m >f; git commit -qam m; git rebase -q feat || true', 'git-error', 'rebase is in progress'],
  ['feat', 'git worktree add -q "$PWD-linked" feat', 'git-error', '-linked'],
])('refuses %s after `%s`', async (ref, setup, code, named) => {
  const failure = await failureOf(box.plan('git_checkout', { ref }, box.repository(setup).path));
  expect(failure).toMatchObject({ code, message: expect.stringContaining(named) });
});

test('carries edits that are not in the way, and they do not change the digest', async () => {
  const repo = box.repository();
  const { digest } = await box.plan('git_checkout', { ref: 'feat' }, repo.path);
  repo.sh('echo MINE >docs/d; echo MINE >notes');
  const planned = await box.plan('git_checkout', { ref: 'feat' }, repo.path);
  expect(planned.digest).toBe(digest);
  expect(planned.evidence).toMatchObject([{ files: [{ path: 'f' }, { path: 'g' }, { path: 'new', status: 'added' }] }]);
  await planned.run();
  expect(repo.sh('cat docs/d notes f')).toBe('MINE\nMINE\nfeat');
});

test.each([
  ['an ignored file that appears after planning', other('echo theirs >.env'), 'echo MINE >.env', '.env', 'git-error'],
  [
    'an edit that status does not show',
    other('echo 2 >f'),
    'git update-index --assume-unchanged f; echo MINE >f',
    'f',
    'uncommitted-changes',
  ],
])('keeps %s', async (_name, setup, later, file, code) => {
  const repo = box.repository(setup);
  const planned = await box.plan('git_checkout', { ref: 'other' }, repo.path);
  repo.sh(later);
  expect(await failureOf(planned.run())).toMatchObject({ code });
  expect(repo.sh(`cat ${file}; ${HEAD}`)).toBe('MINE\nrefs/heads/main');
});

test('makes a tracking branch of a name on one remote, and says so first', async () => {
  const repo = box.repository(remote('origin'));
  const planned = await box.plan('git_checkout', { ref: 'x' }, repo.path);
  expect(planned.plan.summary).toBe('Create branch x, tracking origin/x, and switch to it');
  await planned.run();
  expect(repo.sh(`${HEAD}; git rev-parse --abbrev-ref @{upstream}`)).toBe('refs/heads/x\norigin/x');
});

test('leaving commits behind on a detached HEAD is a danger', async () => {
  const repo = box.repository('git switch -q --detach; git commit -q --allow-empty -m adrift');
  const { plan, evidence, digest } = await box.plan('git_checkout', { ref: 'main' }, repo.path);
  expect(plan.warnings).toMatchObject([{ level: 'danger' }]);
  expect(evidence).toMatchObject([{ lost: true, commits: [{ subject: 'adrift' }] }]);
  repo.sh('git tag held');
  const safe = await box.plan('git_checkout', { ref: 'main' }, repo.path);
  expect(safe.plan.warnings).toEqual([]);
  expect(safe.digest).not.toBe(digest);
});

test('names the hook that it skips', async () => {
  const hook = tripwire(box);
  const repo = box.repository(`cp ${hook.program} .git/hooks/post-checkout`);
  const planned = await box.plan('git_checkout', { ref: 'feat' }, repo.path);
  expect(planned.plan.warnings).toMatchObject([{ level: 'note', message: expect.stringContaining('post-checkout') }]);
  expect(await planned.run()).toMatchObject({
    skippedHooks: ['post-checkout'],
    message: expect.stringContaining('post-checkout'),
  });
  expect(hook.tripped()).toBe(false);
});

test('a file that git could not write is a failure, whatever its exit code', async () => {
  const full = await createSandbox();
  const repo = full.repository('git switch -q feat; seq 100000 >new; git commit -qam large; git switch -q main');
  // Past this size a write fails, as on a full disk.
  interceptGit(full, "[ $1 != switch ] || { trap '' XFSZ; ulimit -f 16; }");
  const planned = await full.plan('git_checkout', { ref: 'feat' }, repo.path);
  expect(await failureOf(planned.run())).toMatchObject({
    code: 'git-error',
    message: expect.stringContaining('(new)'),
  });
  expect(await planned.inspect()).toEqual({ found: expect.stringContaining('new may be half switched') });
});
