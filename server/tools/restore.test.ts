import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { dangersOf, filesShown, roundTrip, stateOf } from './testing/repository-state';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const DIRTY = 'echo staged >f; git add f; echo MINE >f; echo MINE >g; echo n >n; git add n; rm -r docs; echo u >u';

describe('git_restore', () => {
  test.each([
    [{ paths: ['f'] }, 'f'],
    [{ paths: ['docs', 'g'] }, 'docs g'],
    [{ paths: ['.'] }, '.'],
    [{ paths: ['?'] }, '"?"'],
    [{ paths: ['f', 'n'], staged: true }, '--staged f n'],
    [{ paths: ['new', 'f'], source: 'feat' }, '--source feat new f'],
    [{ paths: ['.'], source: 'v1' }, '--source v1 .'],
    [{ paths: ['ne*'], source: 'feat', staged: true }, '--staged --source feat "ne*"'],
  ])('%j does what git does', async (params, options) => {
    const repo = box.repository(`${DIRTY}; cp -a . "$PWD-twin"; git -C "$PWD-twin" restore ${options}`);
    const { outcome } = await roundTrip(box, repo.path, 'git_restore', params);
    expect(stateOf(box, repo.path)).toEqual(stateOf(box, `${repo.path}-twin`));
    expect(outcome.paths).toEqual(params.paths);
  });

  test.each([
    [{ paths: ['g'] }, ['g']],
    [{ paths: ['docs'] }, []],
    [{ paths: ['n'], staged: true }, []],
    [{ paths: ['f'], staged: true }, ['f']],
  ])('%j would lose %j', async (params, lost) => {
    const call = await box.plan('git_restore', params, box.repository(DIRTY).path);
    expect(filesShown(call, true).map(({ path }) => path)).toEqual(lost);
    expect(dangersOf(call)).toEqual(lost.length ? ['discards-work'] : []);
  });

  test('restores all or nothing', async () => {
    const repo = box.repository(DIRTY);
    for (const path of ['nope', 'u', '*.nope', '../r2', 'new']) {
      await expect(box.call('git_restore', { paths: ['g', path] }, repo.path)).rejects.toMatchObject({
        code: 'path-not-found',
      });
    }
    await expect(box.call('git_restore', { paths: ['g'], source: 'nope' }, repo.path)).rejects.toMatchObject({
      code: 'git-error',
    });
    expect(repo.sh('cat g')).toBe('MINE');
  });

  test('unstages before the first commit', async () => {
    const repo = box.emptyRepository('touch a b; git add .');
    await roundTrip(box, repo.path, 'git_restore', { paths: ['a'], staged: true });
    expect(repo.sh('git status -s')).toBe('A  b\n?? a');
  });

  test('takes a side of a conflict only from a source', async () => {
    const repo = box.repository('echo m >f; git commit -qam m; git merge -q feat || true');
    await expect(box.plan('git_restore', { paths: ['f'] }, repo.path)).rejects.toThrow(/In conflict: f/);
    await roundTrip(box, repo.path, 'git_restore', { paths: ['f'], source: 'MERGE_HEAD' });
    expect(repo.sh('cat f')).toBe('feat');
  });

  test('replaces a link in the way and writes nothing through it', async () => {
    const repo = box.repository('mkdir ../elsewhere; echo THEIRS >../elsewhere/d; rm -r docs; ln -s ../elsewhere docs');
    await roundTrip(box, repo.path, 'git_restore', { paths: ['.'] });
    expect(repo.sh('cat docs/d ../elsewhere/d')).toBe('1\nTHEIRS');
  });
});
