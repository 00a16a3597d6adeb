import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { dangersOf, roundTrip } from './testing/repository-state';

const box = await createSandbox({ shared: true });
afterAll(box.close);

describe('git_branch_delete', () => {
  test('deletes a packed branch with its settings, and names the commits that it strands', async () => {
    const repo = box.repository(
      'git branch -qu main feat; git config branch.feat.description "two\nlines"; git pack-refs --all',
    );
    const hash = repo.sh('git rev-parse feat');
    const call = await roundTrip(box, repo.path, 'git_branch_delete', { name: 'feat' });
    expect(call.outcome).toMatchObject({ name: 'feat', hash });
    expect(call.evidence).toMatchObject([{ lost: true, commits: [{ hash }] }]);
    expect(repo.sh('git branch --list feat; git config --get-regexp ^branch || true')).toBe('');
  });

  test('is no danger while another ref holds the commits, and is planned anew when that ref goes', async () => {
    const repo = box.repository('git tag keep feat');
    const first = await box.plan('git_branch_delete', { name: 'feat' }, repo.path);
    repo.sh('git tag -d keep');
    const second = await box.plan('git_branch_delete', { name: 'feat' }, repo.path);
    expect([dangersOf(first), dangersOf(second)]).toEqual([[], ['strands-commits']]);
    expect(second.digest).not.toBe(first.digest);
  });

  test('refuses what is no local branch, and one that is in use', async () => {
    const repo = box.repository(
      'git worktree add -q ../linked feat; git symbolic-ref refs/heads/alias refs/heads/main',
    );
    for (const name of ['nope', 'v1', '../tags/v1', '-D', 'HEAD', 'f*']) {
      await expect(box.plan('git_branch_delete', { name }, repo.path)).rejects.toMatchObject({
        code: 'branch-not-found',
      });
    }
    for (const name of ['main', 'refs/heads/main', 'feat', 'alias']) {
      await expect(box.plan('git_branch_delete', { name }, repo.path)).rejects.toMatchObject({ code: 'git-error' });
    }
  });
});
