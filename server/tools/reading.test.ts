import { describe, expect, test } from 'vitest';
import { failureOf } from '../git/testing/programs';
import { createSandbox, sharedSandbox } from '../git/testing/sandbox';

const box = await sharedSandbox();
const TRACKING = `git remote add origin ../elsewhere; git update-ref refs/remotes/origin/main feat
git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main; git branch -qu origin/main`;

describe('git_status', () => {
  test('sorts changes by kind, and counts commits against the upstream', async () => {
    const repo = box.repository(`${TRACKING}; echo 2 >f; git add f; echo 3 >f; git mv g 'g 2'; rm docs/d
      mkdir more; touch more/a .env 'ü "x"' $'two\\nlines'`);
    expect(await box.call('git_status', {}, repo.path)).toEqual({
      staged: ['f', 'g', 'g 2'],
      unstaged: ['docs/d', 'f'],
      untracked: ['more/', 'two\nlines', 'ü "x"'],
      conflicts: [],
      branch: 'main',
      head: repo.sh('git rev-parse HEAD'),
      upstream: 'origin/main',
      ahead: 1,
      behind: 1,
      operation: null,
    });
  });

  test('shows a merge and its conflicts', async () => {
    const repo = box.repository('echo m >f; git commit -qam m; git merge -q feat || true');
    expect(await box.call('git_status', {}, repo.path)).toMatchObject({
      conflicts: ['f'],
      staged: ['new'],
      operation: 'merge',
    });
  });
});

describe('git_diff', () => {
  const repo = box.repository(`git config diff.noprefix true; git config color.ui always
    touch '[id].ts' i.ts; git add .; git commit -qm ts; for file in *.ts docs/d; do echo edit >"$file"; done; echo staged >f; git add f`);

  test.each([
    [{}, ['[id].ts', 'docs/d', 'i.ts']],
    [{ staged: true }, ['f']],
    [{ ref: 'HEAD~2', path: 'g' }, ['g']],
    [{ ref: 'main...feat' }, ['f', 'new']],
    [{ ref: 'v1..HEAD~1' }, ['g']],
    [{ path: '[id].ts' }, ['[id].ts']],
    [{ path: '*.ts' }, ['[id].ts', 'i.ts']],
    [{ path: `${repo.path}/docs/` }, ['docs/d']],
    [{ path: ':(exclude)*.ts' }, []],
    [{ path: 'g' }, []],
  ])('%j', async (params, files) => {
    const { diff } = await box.call('git_diff', params, repo.path);
    expect([...diff.matchAll(/^\+\+\+ b\/(.*)$/gm)].map((match) => match[1])).toEqual(files);
    expect(diff === '').toBe(files.length === 0);
  });

  test.each([
    { ref: '--output=g' },
    { ref: '--no-index' },
    { ref: 'nope' },
    { path: '../../home/.gitconfig' },
    { path: '.git/config' },
  ])('refuses %j', async (params) => {
    expect(await failureOf(box.call('git_diff', params, repo.path))).toMatchObject({ code: 'git-error' });
  });

  test('reads nothing through a link', async () => {
    const linked = box.repository(
      `echo OUTSIDE >${box.home}/d; rm -r docs f; ln -s ${box.home} docs; ln -s ${box.home}/d f`,
    );
    for (const path of [undefined, 'f', 'docs/d']) {
      const { diff } = await box.call('git_diff', { path }, linked.path);
      expect(diff).toContain('-1\n');
      expect(diff).not.toContain('OUTSIDE');
    }
  });
});

describe('git_log', () => {
  const repo = box.repository('git branch g feat');

  test.each([
    [{}, ['c2', 'c1']],
    [{ limit: 1 }, ['c2']],
    [{ limit: Number.MAX_SAFE_INTEGER }, ['c2', 'c1']],
    [{ path: 'f' }, ['c1']],
    [{ ref: 'g' }, ['feat', 'c1']],
    [{ ref: '..feat' }, ['feat']],
    [{ path: 'never' }, []],
  ])('%j', async (params, subjects) => {
    const { commits, truncated } = await box.call('git_log', params, repo.path);
    expect(commits.map(({ message }: any) => message)).toEqual(subjects);
    expect(truncated).toBeUndefined();
  });

  test('gives the subject, the name and an ISO date, and marks what the default limit hid', async () => {
    const long = box.emptyRepository(`for n in $(seq 101); do
      printf 'commit refs/heads/main\\ncommitter Zoë <dev@example.com> 86400 +0200\\ndata <<END\\nA | b\\n\\nBody\\nEND\\n'; done | git fast-import --quiet`);
    const { commits, truncated } = await box.call('git_log', {}, long.path);
    expect([commits.length, truncated]).toEqual([100, true]);
    expect(commits[0]).toEqual({
      hash: long.sh('git rev-parse HEAD'),
      message: 'A | b',
      author: 'Zoë',
      date: '1970-01-02T02:00:00+02:00',
    });
  });
});

describe('git_show', () => {
  const repo = box.repository(`git merge -q feat -m 'Merge it' -m 'Because.'; git tag merged
    printf '\\xff\\x00' >binary; printf '\\xef\\xbb\\xbfa\\r\\n' >'with bom'; git add .; git commit -qm more`);

  test('shows a commit against its first parent', async () => {
    const { commit, diff } = await box.call('git_show', { ref: 'merged' }, repo.path);
    expect(commit).toMatchObject({
      message: 'Merge it',
      body: 'Because.',
      parents: repo.sh('git rev-parse merged^@').split('\n'),
    });
    expect(diff).toBe(`${repo.sh('git diff merged^ merged')}\n`);
    expect((await box.call('git_show', { ref: 'v1' }, repo.path)).diff).toContain('+++ b/docs/d');
  });

  test.each([
    ['v1', './g', { content: '1\n', size: 2 }],
    ['HEAD', 'with bom', { content: '\ufeffa\r\n', size: 6 }],
    ['HEAD', 'binary', { content: '/wA=', encoding: 'base64', size: 2 }],
  ])('reads %s:%s', async (ref, path, result) => {
    expect(await box.call('git_show', { ref, path }, repo.path)).toEqual(result);
  });

  test.each([
    [{ ref: 'nope' }, 'ref-not-found'],
    [{ ref: 'HEAD:f' }, 'ref-not-found'],
    [{ ref: 'HEAD', path: 'nope' }, 'git-error'],
    [{ ref: 'HEAD', path: 'docs' }, 'git-error'],
    [{ ref: 'HEAD', path: 'nope\nHEAD:f' }, 'git-error'],
  ])('refuses %j', async (params, code) => {
    expect(await failureOf(box.call('git_show', params, repo.path))).toMatchObject({ code });
  });
});

test('git_branch_list gives local or remote-tracking branches', async () => {
  const repo = box.repository(`${TRACKING}; git tag feat v1`);
  const [feat, main] = repo.sh('git rev-parse refs/heads/feat main').split('\n');
  expect((await box.call('git_branch_list', {}, repo.path)).branches).toEqual([
    { name: 'feat', hash: feat, current: false, upstream: null },
    { name: 'main', hash: main, current: true, upstream: 'origin/main' },
  ]);
  expect((await box.call('git_branch_list', { remote: true }, repo.path)).branches).toEqual([
    { name: 'origin/main', hash: feat, current: false, upstream: null },
  ]);
});

test('reads work before the first commit', async () => {
  const { path } = box.emptyRepository('echo 1 >a; git add a');
  expect(await box.call('git_status', {}, path)).toMatchObject({ branch: 'main', head: null, staged: ['a'] });
  expect(await box.call('git_log', {}, path)).toEqual({ commits: [] });
  expect(await box.call('git_branch_list', {}, path)).toEqual({ branches: [] });
  expect((await box.call('git_diff', { staged: true }, path)).diff).toContain('+1');
});

test('reads leave the index as it is', async () => {
  const repo = box.repository('touch -t 200101010000 f');
  const before = repo.sh('cksum .git/index');
  await box.call('git_status', {}, repo.path);
  expect(await box.call('git_diff', {}, repo.path)).toEqual({ diff: '' });
  expect(repo.sh('cksum .git/index')).toBe(before);
});

test('every result is cut to the limit and marked', async () => {
  const small = await createSandbox({ limits: { maxResultBytes: 1000 } });
  const repo =
    small.repository(`for n in $(seq 30); do git branch b$n; git commit -q --allow-empty -m c; touch a-rather-long-file-name-$n; done
    yes '"é😀"' | head -5000 >f; git commit -qam big; yes | head -5000 >g`);
  const calls = [
    ['git_status'],
    ['git_diff'],
    ['git_log'],
    ['git_branch_list'],
    ['git_show', { ref: 'HEAD' }],
    ['git_show', { ref: 'HEAD', path: 'f' }],
  ];
  for (const [tool, params = {}] of calls as any) {
    const result = await small.call(tool, params, repo.path);
    const json = JSON.stringify(result);
    expect([tool, result.truncated]).toEqual([tool, true]);
    expect(Buffer.byteLength(json)).toBeLessThanOrEqual(1000);
    expect(Buffer.byteLength(json)).toBeGreaterThan(600);
    expect(json).not.toMatch(/\ufffd|\\ud8|base64/);
  }
});
