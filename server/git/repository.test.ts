import { expect, test } from 'vitest';
import { decodePath, encodePath } from './paths';
import { canRun, failureOf, recordGit } from './testing/programs';
import { createSandbox, sharedSandbox } from './testing/sandbox';

const box = await sharedSandbox();
const reclone = (flags: string) =>
  `git config uploadpack.allowFilter true; here=$PWD; cd ..; mv $here $here-origin; git clone -q ${flags} file://$here-origin $here; cd $here`;

test.each([
  ['packed refs', 'git gc -q', ''],
  ['SHA-256', '', '--object-format=sha256'],
  ['a split index', 'git config core.splitIndex true; git update-index --split-index', ''],
  [
    'a linked worktree',
    'here=$PWD; git switch -q --detach; cd ..; mv $here $here-main; git -C $here-main worktree add -q $here main',
    '',
  ],
  [
    'a worktree of a bare repository',
    'here=$PWD; cd ..; git clone -q --bare $here $here.git; rm -rf $here; git -C $here.git worktree add -q $here main',
    '',
  ],
  ['a shallow clone', reclone('--depth 1 --no-single-branch'), ''],
  ['a partial clone', reclone('--filter=blob:none'), ''],
  ['a sparse checkout', 'git sparse-checkout set --sparse-index elsewhere', ''],
])('the tools work with %s', async (_name, setup, initFlags) => {
  const repo = box.repository(setup, initFlags);
  const files = repo.sh('ls');
  repo.sh('touch excluded; echo excluded >>"$(git rev-parse --git-path info/exclude)"');
  const { commits } = await box.call('git_log', {}, repo.path);
  expect(commits.map(({ hash }: any) => hash)).toEqual(repo.sh('git rev-list HEAD').split('\n'));

  await box.call('git_checkout', { ref: 'feat' }, repo.path);
  expect(await box.call('git_status', {}, repo.path)).toMatchObject({
    branch: 'feat',
    staged: [],
    unstaged: [],
    untracked: [],
  });
  expect((await box.call('git_show', { ref: 'HEAD', path: 'new' }, repo.path)).content).toBe('new\n');
  const { hash } = await box.call('git_branch', { name: 'made' }, repo.path);
  await box.call('git_checkout', { ref: 'main' }, repo.path);

  expect(repo.sh('git rev-parse made@{0} HEAD@{1}')).toBe(`${hash}\n${hash}`);
  expect(repo.sh('rm excluded; git status --porcelain; git fsck --no-dangling; ls')).toBe(files);
});

test('a partial clone fetches nothing before approval', async () => {
  const repo = box.repository(reclone('--filter=blob:none'));
  const packs = repo.sh('ls .git/objects/pack');
  expect((await box.plan('git_checkout', { ref: 'feat' }, repo.path)).plan.warnings).toMatchObject([
    { code: 'may-fetch' },
  ]);
  for (const params of [{ ref: 'origin/feat' }, { ref: 'origin/feat', path: 'new' }]) {
    expect(await failureOf(box.call('git_show', params, repo.path))).toMatchObject({ code: 'git-error' });
  }
  expect(await failureOf(box.call('git_show', { ref: '1'.repeat(40) }, repo.path))).toMatchObject({
    code: 'ref-not-found',
  });
  expect(repo.sh('ls .git/objects/pack')).toBe(packs);
});

test.runIf(canRun('git-lfs'))("LFS files come from the repository's own store", async () => {
  const repo = box.repository(`git lfs install --local; git switch -qc large; git lfs track '*.bin'; echo content >a.bin
    git add .; git commit -qm large; git switch -q main`);
  expect(await box.call('git_checkout', { ref: 'large' }, repo.path)).toMatchObject({ branch: 'large' });
  expect(repo.sh('cat a.bin; git show HEAD:a.bin')).toMatch(/^content\nversion https/);
  repo.sh('touch -t 200101010000 a.bin');
  expect(await box.call('git_status', {}, repo.path)).toMatchObject({ unstaged: [], untracked: [] });
});

test('replacement refs and grafts do not change what history shows', async () => {
  const repo = box.repository('git replace main feat; git rev-parse feat >.git/info/grafts');
  const subjects = async (ref: string) =>
    (await box.call('git_log', { ref }, repo.path)).commits.map(({ message }: any) => message);
  expect([await subjects('main'), await subjects('feat')]).toEqual([
    ['c2', 'c1'],
    ['feat', 'c1'],
  ]);
});

test('a reftable repository is refused with the way out', async () => {
  const repo = box.repository('git config core.repositoryFormatVersion 1; git config extensions.refStorage reftable');
  expect((await failureOf(box.call('git_status', {}, repo.path))).message).toContain('git refs migrate');
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is still protected', async () => {
  const name = "$'caf\\xe9'";
  const repo = box.repository(
    `git switch -q feat; touch ${name}; git add .; git commit -qm odd; git switch -q main; echo MINE >${name}`,
  );
  const [listed] = (await box.call('git_status', {}, repo.path)).untracked;
  expect(encodePath(listed)).toEqual(Buffer.from('caf\xe9', 'latin1'));
  expect((await failureOf(box.plan('git_checkout', { ref: 'feat' }, repo.path))).message).toContain(listed);
  const lookalike = Buffer.from(listed);
  expect(encodePath(decodePath(lookalike))).toEqual(lookalike);
});

test('look-ups see what has changed since the last one', async () => {
  const repo = box.repository(reclone('--depth 1'));
  const subject = async (ref: string) => (await box.call('git_show', { ref }, repo.path)).commit.message;
  expect(await failureOf(subject('HEAD~1'))).toMatchObject({ code: 'ref-not-found' });
  repo.sh('git fetch -q --unshallow');
  expect(await subject('HEAD~1')).toBe('c1');
  const id = repo.sh('git commit -q --allow-empty -m later; git rev-parse --short HEAD');
  expect(await subject(id)).toBe('later');
  repo.sh('git reset -q HEAD~1; rm .git/ORIG_HEAD; git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(await failureOf(subject(id))).toMatchObject({ code: 'ref-not-found' });
});

test('once a repository is known, a call costs no more processes than its work', async () => {
  const own = await createSandbox();
  const { path } = own.repository();
  const started = recordGit(own);
  await own.call('git_branch', { name: 'first' }, path);
  started();
  const calls: any[] = [
    ['git_branch', { name: 'second', from: 'v1~0' }, ['update-ref']],
    ['git_checkout', { ref: 'first' }, ['switch']],
    ['git_checkout', { ref: 'feat' }, ['diff-tree', 'switch']],
    ['git_status', {}, ['status']],
    ['git_diff', { ref: 'main' }, ['diff']],
    ['git_log', {}, ['log']],
    ['git_show', { ref: 'main', path: 'f' }, ['cat-file']],
    ['git_branch_list', {}, ['for-each-ref']],
  ];
  for (const [tool, params, verbs] of calls) {
    await own.call(tool, params, path);
    expect(started()).toEqual(verbs);
  }
});
