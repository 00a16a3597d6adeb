import { afterAll, describe, expect, test } from 'vitest';
import { tripwire } from '../git/testing/programs';
import { createSandbox } from '../git/testing/sandbox';
import { filesShown, roundTrip, stateOf } from './testing/repository-state';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const TRACKS_ENV =
  'git checkout -qb envb; echo theirs >.env; git add -f .env; git commit -qm env; git checkout -q main; echo MINE >.env';

describe('git_merge', () => {
  test('makes a merge commit, and keeps unrelated edits', async () => {
    const repo = box.repository('echo MINE >docs/d; git tag feat v1');
    const call = await roundTrip(box, repo.path, 'git_merge', { branch: 'feat' });
    expect(call.outcome).toMatchObject({ merged: true, newCommit: repo.sh('git rev-parse HEAD') });
    expect(call.evidence[0]).toMatchObject({ commits: [{ subject: 'feat' }] });
    expect(repo.sh('git log -1 --format=%s HEAD; git log -1 --format=%s HEAD^2; git status -s')).toBe(
      "Merge branch 'feat'\nfeat\n M docs/d",
    );
  });

  test.each([
    ['fast-forwards', 'git reset -q --hard v1', 'feat'],
    ['fast-forwards a detached HEAD', 'git checkout -q v1', 'feat'],
    ['starts a branch that has no commit', 'git switch -q --orphan fresh', 'feat'],
    [
      'does nothing when up to date',
      'git checkout -q feat; git commit -q --allow-empty -m ahead; git checkout -qb on; git branch -f feat HEAD~1',
      'ahead',
    ],
    ['honours merge.ff', 'git reset -q --hard v1; git config --global merge.ff false', "Merge branch 'feat'"],
  ])('%s', async (_name, setup, subject) => {
    const own = await createSandbox();
    const repo = own.repository(setup);
    await roundTrip(own, repo.path, 'git_merge', { branch: 'feat' });
    expect(repo.sh('git log -1 --format=%s; git status -s')).toBe(subject);
  });

  test.each([
    ['two edits', 'echo m >f; git commit -qam m'],
    ['an edit and a deletion', 'git rm -q f; git commit -qm m'],
  ])('predicts the conflict of %s, and leaves it to be resolved', async (_name, setup) => {
    const repo = box.repository(setup);
    const call = await roundTrip(box, repo.path, 'git_merge', { branch: 'feat' });
    expect(filesShown(call)).toMatchObject([
      { path: 'f', status: 'conflicted' },
      { path: 'new', status: 'added' },
    ]);
    expect(call.outcome).toMatchObject({ code: 'merge-conflict', details: { conflicts: ['f'] } });
    await expect(box.plan('git_merge', { branch: 'feat' }, repo.path)).rejects.toThrow(/merge is in progress/);
    repo.sh('echo both >f');
    await roundTrip(box, repo.path, 'git_add', { paths: ['f'] });
    await box.call('git_commit', { message: 'merged' }, repo.path);
    expect(repo.sh('git show HEAD^2:new; git status -s')).toBe('new');
  });

  test.each([
    ['an edit', 'echo MINE >f', 'feat', /f would be overwritten/],
    ['any staged change', 'echo MINE >g; git add g', 'feat', /g would be overwritten/],
    ['an untracked file', 'echo MINE >new', 'feat', /overwritten: new/],
    ['an ignored file', `${TRACKS_ENV}; git commit -q --allow-empty -m apart`, 'envb', /overwritten: \.env/],
    ['an ignored file, in a fast-forward', TRACKS_ENV, 'envb', /overwritten: \.env/],
    ['unrelated history', 'git branch alien $(git commit-tree -m alien HEAD^{tree})', 'alien', /no history/],
  ])('is stopped by %s', async (_name, setup, branch, message) => {
    await expect(box.plan('git_merge', { branch }, box.repository(setup).path)).rejects.toMatchObject({
      code: 'git-error',
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ['two edits, beside a local one', 'echo m >f; git commit -qam m; echo MINE >g'],
    ['a file and a folder', 'mkdir new; echo m >new/in; git add .; git commit -qm m'],
    [
      'two renames',
      'git mv docs/d a; git commit -qm a; git switch -q feat; git mv docs/d b; git commit -qm b; git switch -q main',
    ],
    [
      'a file outside a sparse checkout',
      `echo m >docs/d; git commit -qam m; git switch -q feat; echo t >docs/d; echo t >docs/t; git add .; git commit -qm t
      git switch -q main; git sparse-checkout set elsewhere`,
    ],
  ])('leaves the conflict of %s as git does', async (_name, setup) => {
    const repo = box.repository(`${setup}; cp -a . $PWD-twin`);
    box.sh(`git merge --no-ff -m "Merge branch 'feat'" $(git rev-parse feat) || :`, `${repo.path}-twin`);
    await expect(box.call('git_merge', { branch: 'feat' }, repo.path)).rejects.toMatchObject({
      code: 'merge-conflict',
    });
    expect(stateOf(box, repo.path)).toEqual(stateOf(box, `${repo.path}-twin`));
  });

  test('starts no filter of a nested repository when it conflicts', async () => {
    const filter = tripwire(box);
    const repo = box.repository(`git init -q nested; (cd nested; echo 1 >n; git add n; git commit -qm n)
      echo m >f; git add . 2>&1; git commit -qm m; echo MINE >g; cd nested
      git config filter.x.clean ${filter.program}; echo '* filter=x' >.git/info/attributes; echo 2 >n`);
    await expect(box.call('git_merge', { branch: 'feat' }, repo.path)).rejects.toMatchObject({
      code: 'merge-conflict',
    });
    expect(filter.tripped()).toBe(false);
  });

  test('takes no option or missing name for a branch', async () => {
    const repo = box.repository();
    for (const branch of ['nope', '--abort', '-', 'feat main']) {
      await expect(box.plan('git_merge', { branch }, repo.path)).rejects.toMatchObject({ code: 'branch-not-found' });
    }
  });
});
