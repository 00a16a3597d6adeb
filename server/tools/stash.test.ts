import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { dangersOf, roundTrip, stateOf } from './testing/repository-state';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const DIRTY =
  'echo staged >f; git add f; echo MINE >f; echo n >n; git add n; rm docs/d; mkdir x; echo u >x/u; echo secret >.env';

describe('git_stash', () => {
  test.each([false, true])('pushes and pops as git does, includeUntracked %s', async (includeUntracked) => {
    const repo = box.repository(`${DIRTY}; cp -a . "$PWD-twin"`);
    const twin = `${repo.path}-twin`;
    const content = (top: string) => ({ ...stateOf(box, top), refs: null, stash: box.sh('git stash list', top) });
    const trees = `git rev-parse stash^{tree} stash^2^{tree} ${includeUntracked ? 'stash^3^{tree}' : ''}`;

    box.sh(`git stash push -m "--my work" ${includeUntracked ? '-u' : ''}`, twin);
    const push = await roundTrip(box, repo.path, 'git_stash', {
      action: 'push',
      message: '--my work',
      includeUntracked,
    });
    expect(content(repo.path)).toEqual(content(twin));
    expect(repo.sh(trees)).toBe(box.sh(trees, twin));
    expect(dangersOf(push)).toEqual([]);

    box.sh('git stash pop', twin);
    await roundTrip(box, repo.path, 'git_stash', { action: 'pop' });
    expect(content(repo.path)).toEqual(content(twin));
  });

  test("keeps the agent's words out of the summary, as a commit does", async () => {
    const repo = box.repository('echo MINE >f');
    for (const [tool, params] of [
      ['git_stash', { action: 'push', message: 'PROSE' }],
      ['git_stash', { action: 'pop' }],
      ['git_commit', { message: 'PROSE', files: ['f'] }],
    ] as const) {
      const call = await box.plan(tool, params, repo.path);
      expect(call.plan.summary).not.toContain('PROSE');
      await call.run();
    }
  });

  test('leaves older entries alone', async () => {
    const repo = box.repository('echo 1st >f; git stash -qm first; echo 2nd >f');
    await roundTrip(box, repo.path, 'git_stash', { action: 'push' });
    await roundTrip(box, repo.path, 'git_stash', { action: 'pop' });
    expect(repo.sh('git stash list; cat f')).toBe('stash@{0}: On main: first\n2nd');
  });

  test('predicts a conflict, and keeps the entry', async () => {
    const repo = box.repository('echo a >f; git stash -q; echo b >f; git commit -qam b');
    const { plan, outcome } = await roundTrip(box, repo.path, 'git_stash', { action: 'pop' });
    expect(plan.warnings).toMatchObject([{ code: 'conflicts' }]);
    expect(outcome).toMatchObject({ code: 'merge-conflict', details: { conflicts: ['f'] } });
    expect(repo.sh('git stash list | wc -l; git status -s')).toBe('1\nUU f');
    expect(repo.sh('cat f')).toMatch(/^<{7} current.*\nb\n={7}\na\n>{7} stashed/);
  });

  test.each([
    ['push', 'touch untracked', 'nothing-to-stash'],
    ['push', 'git switch -q --orphan fresh; touch a; git add a', 'git-error'],
    ['push', 'echo m >f; git commit -qam m; git merge -q feat || git add f', 'git-error'],
    ['push', 'rm f; mkdir f; echo MINE >f/.env', 'git-error'],
    ['pop', ':', 'nothing-to-stash'],
    ['pop', 'echo a >f; git stash -q; echo MINE >f', 'git-error'],
    ['pop', 'echo a >u; git stash -qu; echo MINE >u', 'git-error'],
    ['pop', 'echo a >.env; git add -f .env; git stash -q; echo MINE >.env', 'git-error'],
  ])('%s after `%s` is %s', async (action, setup, code) => {
    await expect(box.plan('git_stash', { action }, box.repository(setup).path)).rejects.toMatchObject({ code });
  });
});
