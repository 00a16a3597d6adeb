import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { filesShown, roundTrip } from './testing/repository-state';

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

  test('takes no option or missing name for a branch', async () => {
    const repo = box.repository();
    for (const branch of ['nope', '--abort', '-', 'feat main']) {
      await expect(box.plan('git_merge', { branch }, repo.path)).rejects.toMatchObject({ code: 'branch-not-found' });
    }
  });
});
