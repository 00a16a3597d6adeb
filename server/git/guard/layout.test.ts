import { expect, test } from 'vitest';
import { failureOf } from '../testing/programs';
import { sharedSandbox } from '../testing/sandbox';

const box = await sharedSandbox();
const outside = () => box.sh(`mktemp -d ${box.root}/outside-XXXX`);
const linkOut = (file: string) => `mv .git/${file} $OUT/moved; ln -s $OUT/moved .git/${file}`;

test.each([
  'mv .git $OUT/git; ln -s $OUT/git .git',
  'mv .git $OUT/git; echo "gitdir: $OUT/git" >.git',
  'cp -R .git $OUT/git; echo $OUT/git >.git/commondir',
  'echo $OUT >.git/objects/info/alternates',
  'mkdir -p between/info; echo $OUT >between/info/alternates; echo ../../between >.git/objects/info/alternates',
  'ln -s $OUT/not-yet .git/ORIG_HEAD',
  'ln -s $OUT/their.pack .git/objects/pack/their.pack',
  ...['objects', 'objects/pack', 'refs', 'refs/heads', 'logs', 'index', 'config'].map(linkOut),
])('`%s` leads outside the workspace', async (setup) => {
  const { path } = box.repository(`OUT=${outside()}; ${setup}`);
  expect(await failureOf(box.call('git_log', {}, path))).toMatchObject({ code: 'outside-workspace' });
});

test.each([
  'mv .git "$PWD.git"; printf "gitdir: $PWD.git\\r\\n" >.git',
  'mv .git/objects borrowed; mkdir -p .git/objects/info; echo ../../borrowed >.git/objects/info/alternates',
  linkOut('hooks'),
])('`%s` is fine', async (setup) => {
  const { path } = box.repository(`OUT=${outside()}; ${setup}`);
  expect((await box.call('git_log', {}, path)).commits).toHaveLength(2);
});

test.each(['refs/heads/out', 'logs/refs/heads/out'])('no ref is written through a link at %s', async (link) => {
  const folder = outside();
  const { path } = box.repository(`ln -s ${folder} .git/${link}`);
  expect(await failureOf(box.call('git_branch', { name: 'out/file' }, path))).toMatchObject({ code: 'unsafe-repo' });
  expect(box.sh(`ls ${folder}`)).toBe('');
});

test('a fetch writes no ref through a link', async () => {
  const folder = outside();
  const { path } = box.repository(
    `git remote add origin file://$PWD; mkdir -p .git/refs/remotes; ln -s ${folder} .git/refs/remotes/origin`,
  );
  expect(await failureOf(box.call('git_fetch', {}, path))).toMatchObject({ code: 'unsafe-repo' });
  expect(box.sh(`ls ${folder}`)).toBe('');
});

test.each(['config', 'HEAD', 'packed-refs'])('a pipe in place of %s is refused, not waited on', async (file) => {
  const { path } = box.repository(`git pack-refs --all; rm .git/${file}; mkfifo .git/${file}`);
  expect(await failureOf(box.call('git_log', {}, path))).toMatchObject({ code: 'unsafe-repo' });
});

test('what is not a working tree is not a repository', async () => {
  const { path } = box.repository('git init -q --bare bare.git; mkdir -p broken/.git ../plain');
  for (const folder of ['../plain', 'missing', 'f', '.git', '.git/refs', 'bare.git', 'broken']) {
    expect([folder, (await failureOf(box.call('git_status', {}, `${path}/${folder}`))).code]).toEqual([
      folder,
      'not-a-repository',
    ]);
  }
  expect(await failureOf(box.call('git_status', {}))).toMatchObject({ code: 'repo-required' });
});

test('a subfolder leads to the top level, unless that is above what the agent may reach', async () => {
  const { path } = box.repository();
  expect((await box.plan('git_status', {}, `${path}/docs`)).site.repo).toBe(path);
  expect(await failureOf(box.plan('git_status', {}, '.', { root: `${path}/docs` }))).toMatchObject({
    code: 'outside-workspace',
  });
});

test('a repository that is swapped for a link after it was located is refused', async () => {
  const { path } = box.repository();
  const { request, site } = await box.plan('git_branch', { name: 'n' }, path);
  const folder = outside();
  box.sh(`mv ${path} ${folder}/r; ln -s ${folder}/r ${path}`);
  expect(await failureOf(box.toolbox.plan(request, site))).toMatchObject({ code: 'outside-workspace' });
});

test.runIf(process.getuid?.() === 0)('a repository that another OS user owns works', async () => {
  const { path, sh } = box.repository('chown -R 12345 .');
  expect(() => sh('git status')).toThrow('dubious ownership');
  await box.call('git_branch', { name: 'mine', from: 'feat' }, path);
  await box.call('git_checkout', { ref: 'mine' }, path);
  expect(await box.call('git_status', {}, path)).toMatchObject({ branch: 'mine', unstaged: [] });
});
