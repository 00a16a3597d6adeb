import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { dangersOf, filesShown, roundTrip, stateOf } from './testing/repository-state';
import { PlanOutdated } from './tool';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const DIRTY = 'echo staged >f; git add f; echo MINE >f; echo n >n; git add n; echo u >untracked; rm docs/d';

describe('git_reset', () => {
  test.each(['soft', 'mixed', 'hard'])('%s does what git does', async (mode) => {
    const repo = box.repository(`${DIRTY}; cp -a . "$PWD-twin"; git -C "$PWD-twin" reset -q --${mode} feat`);
    const { outcome } = await roundTrip(box, repo.path, 'git_reset', { mode, ref: 'feat' });
    expect(stateOf(box, repo.path)).toEqual(stateOf(box, `${repo.path}-twin`));
    expect(repo.sh('git log -1 --format=%s ORIG_HEAD')).toBe('c2');
    expect(outcome).toMatchObject({ mode, ref: 'feat' });
    expect('warning' in outcome).toBe(mode === 'hard');
  });

  test('shows each edit and commit that would go', async () => {
    const call = await box.plan(
      'git_reset',
      { mode: 'hard', ref: 'feat' },
      box.repository(`${DIRTY}; echo LOOSE >new`).path,
    );
    expect(dangersOf(call)).toEqual(['discards-work', 'strands-commits']);
    expect(filesShown(call, true).map(({ path, patch }) => `${path} ${/^\+.*/m.exec(patch)}`)).toEqual([
      'f +MINE',
      'n +n',
      'new +LOOSE',
      'f +staged',
    ]);
    expect(call.evidence).toContainEqual(
      expect.objectContaining({ lost: true, commits: [expect.objectContaining({ subject: 'c2' })] }),
    );
  });

  test('names an ignored file that it overwrites, and keeps its content out of the record', async () => {
    const repo = box.repository(
      'echo theirs >.env; git add -f .env; git commit -qm env; git tag env; git reset -q HEAD~1; echo MINE >.env; chmod 600 .env',
    );
    const call = await roundTrip(box, repo.path, 'git_reset', { mode: 'hard', ref: 'env' });
    expect(filesShown(call, true)).toEqual([{ path: '.env', status: 'added' }]);
    const undo = await box.plan('undo', { callId: call.lastCallId }, repo.path);
    expect(JSON.stringify([call.evidence, undo.evidence])).not.toContain('MINE');
    expect(repo.sh('git cat-file --batch-all-objects --batch')).not.toContain('MINE');
  });

  test.each([
    ['hard', 'git branch keep', []],
    ['mixed', 'git branch keep; echo 2 >f; git add f', []],
    ['mixed', 'git branch keep; echo 2 >f; git add f; echo 3 >f', ['discards-work']],
    ['hard', 'git branch keep; git update-index --assume-unchanged g; echo MINE >g', ['discards-work']],
    ['soft', 'git checkout -q --detach; git commit -q --allow-empty -m loose', ['strands-commits']],
  ])('%s after `%s` has the dangers %j', async (mode, setup, dangers) => {
    expect(dangersOf(await roundTrip(box, box.repository(setup).path, 'git_reset', { mode, ref: 'v1' }))).toEqual(
      dangers,
    );
  });

  test('binds what would be lost, and not the files that it leaves alone', async () => {
    const repo = box.repository('echo 2 >f');
    const digest = async () => (await box.plan('git_reset', { mode: 'hard', ref: 'HEAD' }, repo.path)).digest;
    const first = await digest();
    repo.sh('echo u >untracked; touch -d 2001-01-01 f g');
    expect(await digest()).toBe(first);
    repo.sh('echo 3 >f');
    expect(await digest()).not.toBe(first);
  });

  test('overwrites no edit that was made after it was planned', async () => {
    const repo = box.repository('echo 2 >f');
    const plan = () => box.plan('git_reset', { mode: 'hard', ref: 'HEAD' }, repo.path);
    const first = await plan();
    repo.sh('echo LATER >f');
    await expect(first.run()).rejects.toBeInstanceOf(PlanOutdated);
    const second = await plan();
    repo.sh('echo LATER >g');
    await second.run();
    expect(repo.sh('cat f g')).toBe('1\nLATER');
  });

  test('abandons a merge, which a soft reset cannot', async () => {
    const repo = box.repository('echo m >f; git commit -qam m; git merge -q feat || true');
    await expect(box.plan('git_reset', { mode: 'soft', ref: 'HEAD' }, repo.path)).rejects.toMatchObject({
      code: 'git-error',
    });
    await roundTrip(box, repo.path, 'git_reset', { mode: 'hard', ref: 'HEAD' });
    expect(repo.sh('git status -s; test ! -e .git/MERGE_HEAD')).toBe('');
  });

  test('refuses what is no commit, and a nested repository in the way', async () => {
    const repo = box.repository('git init -q new');
    for (const ref of ['nope', 'f', '--hard', 'HEAD~9', 'HEAD^{tree}']) {
      await expect(box.plan('git_reset', { mode: 'hard', ref }, repo.path)).rejects.toMatchObject({
        code: 'invalid-ref',
      });
    }
    await expect(box.plan('git_reset', { mode: 'hard', ref: 'feat' }, repo.path)).rejects.toThrow(/nested repository/);
  });
});
