import { spawnSync } from 'node:child_process';
import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox, type Sandbox } from '../git/testing/sandbox';
import { objectFiles, roundTrip } from './testing/repository-state';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const hasLfs = Boolean(process.env.CI) || spawnSync('git', ['lfs', 'version']).status === 0;
const SUBMODULE = `git init -q ../lib; git -C ../lib commit -q --allow-empty -m lib
  git -c protocol.file.allow=always submodule add -q ../lib sub; git commit -qm sub`;

/** A shell line to run first, then a call. */
const DAY_OF_WORK: [string, string, object][] = [
  ['echo 2 >>g; echo n >n', 'git_stash', { action: 'push', includeUntracked: true }],
  [':', 'git_stash', { action: 'pop' }],
  [':', 'git_add', { paths: ['.'] }],
  [':', 'git_restore', { paths: ['n'], staged: true }],
  [':', 'git_commit', { message: 'staged' }],
  [':', 'git_commit', { message: 'named', files: ['n'] }],
  [':', 'git_merge', { branch: 'feat' }],
  [':', 'git_branch_delete', { name: 'feat' }],
  [':', 'git_restore', { paths: ['g'], source: 'v1' }],
  ['echo MINE >g', 'git_restore', { paths: ['g'] }],
  ['echo MINE >g', 'git_reset', { mode: 'hard', ref: 'HEAD~3' }],
];

async function workThrough(box: Sandbox, top: string) {
  const start = box.sh('git rev-parse HEAD; git ls-files -t; ls', top);
  for (const [setup, tool, params] of DAY_OF_WORK) {
    box.sh(setup, top);
    await roundTrip(box, top, tool, params);
  }
  expect(box.sh('git rev-parse HEAD; git ls-files -t; ls; git status -s; git fsck --strict --no-dangling', top)).toBe(
    start,
  );
}

describe('each write and its undo', () => {
  test.each([
    ['a detached HEAD', 'git checkout -q --detach', ''],
    ['a linked worktree', 'git worktree add -qb work ../linked', '', 'linked'],
    ['a submodule', SUBMODULE, ''],
    ['a sparse checkout with a sparse index', 'git sparse-checkout set --sparse-index elsewhere', ''],
    [
      'a split index of version 4',
      'git config core.splitIndex true; git update-index --index-version 4 --split-index',
      '',
    ],
    ['SHA-256 ids', ':', '--object-format=sha256'],
  ])('work with %s', async (_name, setup, flags, folder = 'r') => {
    const own = await createSandbox();
    own.repository(setup, flags);
    await workThrough(own, `${own.workspace}/${folder}`);
  });

  test.skipIf(!hasLfs)('work with LFS files', async () => {
    const own = await createSandbox();
    const repo = own.repository(
      'git lfs install --skip-repo; git lfs track g n; git add --renormalize .; git add .; git commit -qm lfs',
    );
    await workThrough(own, repo.path);
    repo.sh('echo large >g');
    await own.call('git_commit', { message: 'm', files: ['g'] }, repo.path);
    expect(repo.sh('git show HEAD:g')).toContain('oid sha256:');
    expect(repo.sh('rm g; git checkout -q g; cat g')).toBe('large');
  });

  test("stage a submodule's commit and leave its files alone", async () => {
    const own = await createSandbox();
    const repo = own.repository(`${SUBMODULE}; git -C sub commit -q --allow-empty -m more; echo MINE >sub/file`);
    await roundTrip(own, repo.path, 'git_add', { paths: ['sub'] });
    expect(repo.sh('git rev-parse :sub')).toBe(repo.sh('git -C sub rev-parse HEAD'));
    await roundTrip(own, repo.path, 'git_reset', { mode: 'hard', ref: 'v1' });
    expect(repo.sh('cat sub/file')).toBe('MINE');
  });

  test.each([
    ['git_reset', { mode: 'hard', ref: 'origin/feat' }],
    ['git_merge', { branch: 'origin/feat' }],
    ['git_restore', { paths: ['f'], source: 'origin/feat' }],
  ])('fetch what a partial clone lacks only after approval: %s', async (tool, params) => {
    const origin = box.repository(
      'git config uploadpack.allowFilter true; git clone -q --filter=blob:none "file://$PWD" "$PWD-clone"',
    );
    const top = `${origin.path}-clone`;
    const objects = objectFiles(top);
    await box.plan(tool as any, params, top);
    expect(objectFiles(top)).toEqual(objects);
    await roundTrip(box, top, tool, params);
    expect(box.sh('cat f', top)).toBe('feat');
  });

  test('keep files outside a sparse checkout off the disk', async () => {
    const repo = box.repository(
      'echo 2 >docs/d; echo n >docs/n; git add .; git commit -qm docs; git tag docs; git sparse-checkout set elsewhere',
    );
    for (const ref of ['v1', 'refs/tags/docs']) await roundTrip(box, repo.path, 'git_reset', { mode: 'hard', ref });
    expect(repo.sh('git ls-files -t docs; test ! -e docs; git status -s')).toBe('S docs/d\nS docs/n');
  });
});

test('after a crash, each write can tell whether it happened', async () => {
  const repo = box.repository();
  let callId = '';
  for (const [setup, tool, params] of [...DAY_OF_WORK, [':', 'undo']] as typeof DAY_OF_WORK) {
    repo.sh(setup);
    const call = await box.plan(tool as any, params ?? { callId }, repo.path);
    expect(await call.inspect(), tool).toEqual({ found: expect.not.stringContaining('could not be checked') });
    const result = await call.run();
    expect((await call.inspect()).result, tool).toEqual(result);
    callId = call.callId;
  }
});
