import { expect, test } from 'vitest';
import { canRun, failureOf } from '../testing/programs';
import { sharedSandbox } from '../testing/sandbox';

const box = await sharedSandbox();
const REFUSED = expect.stringMatching(/^(unsafe-repo|outside-workspace)$/);
const SECRET = '5ec2e7'.repeat(7).slice(0, 40);

/** A repository in which `link` leads to a file outside the workspace. */
function linkedOut(link: string, setup: string, content = SECRET) {
  const file = box.sh(`file=$(mktemp ${box.root}/outside-XXXX); printf '${content}\n' >$file; echo $file`);
  return { file, ...box.repository(`${setup}\nmkdir -p $(dirname ${link}); ln -sf ${file} ${link}`) };
}

const BEHIND = 'git reset -q --hard v1';
const ORIGIN = 'git clone -q --bare . served.git; git remote add origin $PWD/served.git; git fetch -q';
const MERGE = ['git_merge', { branch: 'feat' }] as const;

test.each<[string, string, any, object]>([
  ['.git/logs/refs/stash', 'echo edit >f', 'git_stash', { action: 'push', message: 'words' }],
  ['.git/logs/refs/heads/main', '', ...MERGE],
  ['.git/logs/refs/heads/main', `${ORIGIN}; ${BEHIND}`, 'git_pull', {}],
  [
    '.git/logs/refs/heads/alias',
    'git symbolic-ref refs/heads/alias refs/heads/main; echo ref: refs/heads/alias >.git/HEAD',
    ...MERGE,
  ],
  ['.git/logs/ORIG_HEAD', BEHIND, ...MERGE],
  ['.git/logs/ORIG_HEAD', '', 'git_reset', { mode: 'soft', ref: 'v1' }],
  ['served.git/logs/refs/heads/main', `${ORIGIN}; git commit -q --allow-empty -m more`, 'git_push', {}],
])('nothing is written through %s (%#)', async (link, setup, tool, params) => {
  const { path, file } = linkedOut(link, setup);
  expect(await failureOf(box.call(tool, params, path))).toMatchObject({ code: REFUSED });
  expect(box.sh(`cat ${file}`)).toBe(SECRET);
});

test.each<[string, string, any, object, string?]>([
  ['.git/worktrees/w/gitdir', 'git worktree add -q w feat', 'git_checkout', { ref: 'feat' }, `${SECRET}/.git`],
  ['.git/objects/info/alternates', '', 'git_show', { ref: 'main' }],
  ['.git/objects/info/commit-graphs/commit-graph-chain', '', 'git_log', {}],
  ['.git/refs/heads/x', '', 'git_branch_list', {}],
  ['.git/refs/heads/main', '', 'git_status', {}],
  ['.git/info/sparse-checkout', '', 'git_status', {}],
  ['.lfsconfig', '', 'git_status', {}],
  ['served.git/objects/info/alternates', ORIGIN, 'git_fetch', {}],
  [
    'sub/.git/config',
    'git init -q sub; git config -f .gitmodules submodule.s.path sub',
    'git_status',
    {},
    `[http]\nproxy=${SECRET}`,
  ],
])('nothing is read through %s', async (link, setup, tool, params, content) => {
  const error = await failureOf(box.call(tool, params, linkedOut(link, setup, content).path));
  expect(error).toMatchObject({ code: REFUSED });
  expect(error.message + JSON.stringify(error.details)).not.toContain(SECRET);
});

test.each<[string, any, object]>([
  ['refs/heads/main', 'git_diff', {}],
  ['refs/heads/main', 'git_add', { paths: ['sub'] }],
  ['packed-refs', 'git_status', {}],
])('nothing is read through %s of a nested repository by %s', async (link, tool, params) => {
  const nested =
    'git init -q sub; git -C sub commit -q --allow-empty -m sub; git add sub 2>&1; git -C sub pack-refs --all';
  const { path } = linkedOut(`sub/.git/${link}`, nested);
  expect((await failureOf(box.call(tool, params, path))).message).not.toContain(SECRET);
});

test.runIf(canRun('git-lfs'))('no file is checked out through a link in the LFS store', async () => {
  const { path, file, sh } = linkedOut(
    'link',
    `git lfs install --local; git switch -qc large; git lfs track a.bin; echo ${'x'.repeat(40)} >a.bin
    git add .; git commit -qm large; git switch -q main`,
  );
  sh(`ln -sf ${file} .git/lfs/objects/*/*/*`);
  expect(await failureOf(box.call('git_checkout', { ref: 'large' }, path))).toMatchObject({ code: REFUSED });
});

test.each<[string, any, object]>([
  ['ORIG_HEAD', ...MERGE],
  ['refs/stash', 'git_stash', { action: 'push' }],
])('no branch is moved through a symbolic %s', async (ref, tool, params) => {
  const { path, sh } = box.repository(`git branch kept v1; echo edit >g; echo ref: refs/heads/kept >.git/${ref}`);
  await expect(box.call(tool, params, path)).rejects.toThrow(/symbolic ref/);
  expect(sh('git log -1 --format=%s kept')).toBe('c1');
});

test('a merge applies no stash that was left in MERGE_AUTOSTASH', async () => {
  const { path, sh } = box.repository('echo unseen >g; git stash create >.git/MERGE_AUTOSTASH; git checkout -q g');
  await expect(box.call(...MERGE, path)).rejects.toThrow(/MERGE_AUTOSTASH/);
  expect(sh('git status -s')).toBe('');
});

test('a git folder whose parts are linked within the workspace works', async () => {
  const { path, sh } = box.repository(`git pack-refs --all; mkdir $PWD-parts
    for part in config packed-refs refs logs objects info; do mv .git/$part $PWD-parts; ln -s $PWD-parts/$part .git; done`);
  await box.call(...MERGE, path);
  expect(sh('cat f')).toBe('feat');
});
