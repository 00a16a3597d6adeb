import fs from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox, type Sandbox } from '../git/testing/sandbox';
import { dangersOf, filesShown, roundTrip, stateOf } from './testing/repository-state';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const COLLECT_GARBAGE = 'git reflog expire --expire=now --all; rm -f .git/ORIG_HEAD; git gc -q --prune=now';
const HARD = ['git_reset', { mode: 'hard', ref: 'v1' }] as const;
const RESTORE_ALL = ['git_restore', { paths: ['.'] }] as const;

async function run(box: Sandbox, top: string, [tool, params]: readonly [any, object]) {
  const call = await box.plan(tool, params, top);
  await call.run().catch((error) => expect(error.code).toBe('merge-conflict'));
  return { callId: call.callId };
}

const archiveOf = (box: Sandbox, { callId }: { callId: string }) => `${box.dataDir}/undo/${callId}.undo`;

describe('undo', () => {
  test('restores odd bytes, names, modes and index flags', async () => {
    const repo = box.repository(`git config core.autocrlf input; printf 'a\\r\\nb\\r\\n' >f; chmod 640 f
      mkdir -m 700 deep; head -c 3000000 /dev/urandom >deep/big; printf x >"$(printf 'caf\\351')"; ln -s /nowhere link; git add . 2>&1
      touch announced; git add -N announced; git update-index --assume-unchanged g; git update-index --skip-worktree deep/big`);
    await roundTrip(box, repo.path, ...HARD);
    repo.sh('git add deep');
    await roundTrip(box, repo.path, ...HARD);
  });

  test.each([':', 'git gc -q'])(
    'brings back stranded commits and staged content after git gc (first: %s)',
    async (first) => {
      const repo = box.repository(`echo staged >f; git add f; echo MINE >f; ${first}`);
      const before = stateOf(box, repo.path);
      const calls = [
        await run(box, repo.path, ['git_branch_delete', { name: 'feat' }]),
        await run(box, repo.path, HARD),
      ];
      repo.sh(`${COLLECT_GARBAGE}; ! git cat-file -e ${before.refs['refs/heads/main']}`);
      for (const call of calls) await box.call('undo', call, repo.path);
      expect(stateOf(box, repo.path)).toEqual(before);
      expect(repo.sh('git fsck --strict; git show :f feat:new')).toBe('staged\nnew');
    },
  );

  test('previews the files and commits that come back', async () => {
    const repo = box.repository('echo MINE >f');
    const call = await run(box, repo.path, HARD);
    repo.sh(COLLECT_GARBAGE);
    const undo = await box.plan('undo', call, repo.path);
    expect(undo.plan).toMatchObject({ branch: 'main', undoable: true, warnings: [] });
    expect(undo.evidence[0]).toMatchObject({ commits: [{ subject: 'c2' }] });
    expect(filesShown(undo)[0]).toMatchObject({ path: 'f', patch: expect.stringContaining('-1\n+MINE') });
  });

  test.each([
    [
      'an edit and a staged file',
      'echo MINE >f',
      HARD,
      'echo LATER >docs/d; echo LATER >n; git add n',
      'cat f docs/d; git show :n',
      'MINE\nLATER\nLATER',
    ],
    [
      'a commit',
      'echo MINE >f',
      RESTORE_ALL,
      'echo 3 >g; git commit -qam later',
      'cat f; git log -1 --format=%s',
      'MINE\nlater',
    ],
    ['a file in a folder that the call made', 'rm -r docs', RESTORE_ALL, 'touch docs/later', 'ls docs', 'later'],
  ])('keeps unrelated later work: %s', async (_name, setup, made, later, check, expected) => {
    const repo = box.repository(setup);
    const call = await run(box, repo.path, made);
    repo.sh(later);
    await box.call('undo', call, repo.path);
    expect(repo.sh(check)).toBe(expected);
  });

  test.each([
    ['echo MINE >f', RESTORE_ALL, 'echo LATER >f', 'f'],
    ['echo MINE >f', RESTORE_ALL, 'chmod +x f', 'f'],
    ['echo n >n; git add n', HARD, 'mkdir n; touch n/later', 'n/later'],
    ['echo n >docs/n; git add docs', HARD, 'mv docs ../moved; ln -s ../moved docs', 'docs'],
    [':', HARD, 'git commit -q --allow-empty -m later', 'main'],
    [':', HARD, 'git checkout -qb other', 'HEAD'],
    ['echo 2 >f', ['git_add', { paths: ['f'] }], 'echo 3 >f; git add f', 'f (in the index)'],
    ['echo 2 >f', ['git_add', { paths: ['f'] }], 'git commit -qm later', 'f (in HEAD)'],
    ['rm f', ['git_add', { paths: ['f'] }], 'mkdir f; touch f/x; git add f', 'f/x (in the index)'],
    ['echo 2 >f', ['git_stash', { action: 'push' }], 'echo 3 >g; git stash -q', 'the stash'],
    [':', ['git_branch_delete', { name: 'feat' }], 'git branch feat', 'feat'],
    [':', ['git_branch_delete', { name: 'feat' }], 'git branch feat/x', 'feat/x'],
    [':', ['git_branch', { name: 'b' }], 'git checkout -q b', 'b (now checked out)'],
    [':', ['git_branch', { name: 'b' }], 'git worktree add -q ../w b', 'b (open in another worktree)'],
    [':', ['git_checkout', { ref: 'feat' }], 'git commit -q --allow-empty -m later', 'HEAD'],
    [':', ['git_checkout', { ref: 'feat' }], 'git branch -f main v1', 'main'],
    ['echo m >f; git commit -qam m', ['git_merge', { branch: 'feat' }], 'echo resolved >f', 'f'],
  ] as const)('after `%s` and %j, is refused by `%s`', async (setup, made, later, changed) => {
    const repo = box.repository(setup);
    const call = await run(box, repo.path, made);
    repo.sh(later);
    await expect(box.plan('undo', call, repo.path)).rejects.toMatchObject({
      code: 'undo-conflict',
      details: { changed: [changed] },
    });
  });

  test('works once, and only in the repository of the call', async () => {
    const [repo, other] = [box.repository('echo MINE >f'), box.repository()];
    const call = await run(box, repo.path, RESTORE_ALL);
    await expect(box.plan('undo', call, other.path)).rejects.toMatchObject({ code: 'not-undoable' });
    await expect(box.plan('undo', { callId: '../nope' }, repo.path)).rejects.toMatchObject({ code: 'not-undoable' });
    await box.call('undo', call, repo.path);
    await expect(box.plan('undo', call, repo.path)).rejects.toMatchObject({ code: 'undo-conflict' });
  });

  test('does not overwrite an edit made between its plan and its run', async () => {
    const repo = box.repository('echo MINE >f');
    const undo = await box.plan('undo', await run(box, repo.path, RESTORE_ALL), repo.path);
    repo.sh('echo LATER >f');
    await expect(undo.run()).rejects.toThrow(/changed/);
    expect(repo.sh('cat f')).toBe('LATER');
  });

  test('takes back a call that failed half way', async () => {
    const repo = box.repository('echo MINE >f; touch .git/refs/heads/main.lock');
    const before = stateOf(box, repo.path);
    const call = await box.plan(...HARD, repo.path);
    await expect(call.run()).rejects.toMatchObject({ code: 'git-error' });
    await box.call('undo', { callId: call.callId }, repo.path);
    expect(stateOf(box, repo.path)).toEqual(before);
  });

  test('takes back a call whose outcome a crash left unrecorded', async () => {
    const repo = box.repository('echo MINE >f');
    const call = await box.plan(...HARD, repo.path);
    await call.run();
    const archive = archiveOf(box, call);
    fs.truncateSync(archive, Number(fs.readFileSync(archive).readBigUInt64BE(16)));
    expect(dangersOf(await box.plan('undo', { callId: call.callId }, repo.path))).toEqual(['outcome-unrecorded']);
    repo.sh('echo while-down >f');
    await call.inspect();
    const undo = await box.plan('undo', { callId: call.callId }, repo.path);
    expect(dangersOf(undo)).toEqual(['outcome-unrecorded']);
    await undo.run();
    expect(repo.sh('cat f')).toBe('MINE');
  });
});

describe('undo data', () => {
  test('is private, and a call does not run if it cannot be saved', async () => {
    const own = await createSandbox();
    const repo = own.repository('echo MINE >f');
    fs.writeFileSync(`${own.dataDir}/undo`, '');
    await expect(own.call(...RESTORE_ALL, repo.path)).rejects.toThrow(/Nothing was changed/);
    expect(repo.sh('cat f')).toBe('MINE');
    fs.rmSync(`${own.dataDir}/undo`);
    const call = await run(own, repo.path, RESTORE_ALL);
    expect([`${own.dataDir}/undo`, archiveOf(own, call)].map((file) => fs.statSync(file).mode & 0o777)).toEqual([
      0o700, 0o600,
    ]);
  });

  test('is checked before it replaces a file', async () => {
    const repo = box.repository('echo MINE >f');
    const call = await run(box, repo.path, RESTORE_ALL);
    fs.writeFileSync(
      archiveOf(box, call),
      fs.readFileSync(archiveOf(box, call), 'latin1').replace('MINE', 'MIND'),
      'latin1',
    );
    await expect(box.call('undo', call, repo.path)).rejects.toThrow(/damaged/);
    expect(repo.sh('git status -s')).toBe('');
  });

  test('past the limit for one call is a danger, and is not saved', async () => {
    const own = await createSandbox({ limits: { maxUndoBytes: 1000 } });
    const repo = own.repository('seq 1000 >f');
    const call = await own.plan(...RESTORE_ALL, repo.path);
    expect([call.plan.undoable, dangersOf(call)]).toEqual([false, ['discards-work', 'cannot-undo']]);
    await call.run();
    await expect(own.plan('undo', { callId: call.callId }, repo.path)).rejects.toMatchObject({ code: 'not-undoable' });
  });

  test('goes when it is too old, and oldest first when there is too much', async () => {
    const own = await createSandbox({ limits: { maxUndoTotalBytes: 25_000 } });
    const repo = own.repository();
    const archives = [];
    for (const [bytes, days] of [
      [10, 31],
      [10_000, 3],
      [10_000, 2],
      [10_000, 1],
    ]) {
      fs.writeFileSync(`${repo.path}/f`, 'x'.repeat(bytes));
      archives.push(archiveOf(own, await run(own, repo.path, RESTORE_ALL)));
      const time = new Date(Date.now() - days * 86_400_000);
      fs.utimesSync(archives.at(-1)!, time, time);
      await own.toolbox.pruneUndo();
      expect(fs.existsSync(archives[0])).toBe(false);
    }
    expect(archives.map((file) => fs.existsSync(file))).toEqual([false, false, true, true]);
  });
});
