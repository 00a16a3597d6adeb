import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { dangersOf, filesShown, roundTrip } from './testing/repository-state';

const box = await createSandbox({ shared: true });
afterAll(box.close);

const STAGE_F = 'echo 2 >f; git add f';
const CONFLICTED = 'echo m >f; git commit -qam m; git merge -q feat || true';

describe('git_commit', () => {
  test('commits what is staged, with a tidied message and the given author', async () => {
    const repo = box.repository(`${STAGE_F}; echo 3 >f`);
    const params = { message: '\n--amend  \r\n\r\n\r\n# body\n', author: 'Zoë Dev <dev@example.com>' };
    const call = await roundTrip(box, repo.path, 'git_commit', params);
    expect(call.outcome.hash).toBe(repo.sh('git rev-parse main'));
    expect(filesShown(call)).toMatchObject([{ path: 'f', patch: expect.stringContaining('+2') }]);
    expect(repo.sh('git log -1 --format="%an <%ae>, %cn: %B"')).toBe(
      'Zoë Dev <dev@example.com>, Test: --amend\n\n# body',
    );
    expect(repo.sh('git show HEAD:f')).toBe('2');
  });

  test('with files, commits those as they are on disk and leaves the rest staged', async () => {
    const repo = box.repository('echo 2 >f; echo 3 >g; git add g; echo n >n; git rm -q docs/d');
    await roundTrip(box, repo.path, 'git_commit', { message: 'm', files: ['f', 'n', 'docs/d'] });
    expect(repo.sh('git show --format= --name-status --no-renames')).toBe('D\tdocs/d\nM\tf\nA\tn');
    expect(repo.sh('git status -s')).toBe('M  g');
  });

  test.each([
    ['echo 2 >f', {}, 'nothing-to-commit'],
    ['touch n; git add -N n', {}, 'nothing-to-commit'],
    [STAGE_F, { files: ['g'] }, 'nothing-to-commit'],
    [STAGE_F, { files: ['../x'] }, 'path-out-of-bounds'],
    [STAGE_F, { files: ['/etc/hostname'] }, 'path-out-of-bounds'],
    [STAGE_F, { files: ['nope'] }, 'git-error'],
    [STAGE_F, { author: 'nobody' }, 'git-error'],
    [STAGE_F, { message: ' \n' }, 'invalid-params'],
    [CONFLICTED, {}, 'git-error'],
    [CONFLICTED, { files: ['f'] }, 'git-error'],
  ])('after `%s`, refuses %j with %s', async (setup, params, code) => {
    await expect(box.plan('git_commit', { message: 'm', ...params }, box.repository(setup).path)).rejects.toMatchObject(
      { code },
    );
  });

  test('concludes a merge, also one that keeps our side', async () => {
    const repo = box.repository(`${CONFLICTED}; git checkout -q HEAD -- f; git rm -qf new`);
    await roundTrip(box, repo.path, 'git_commit', { message: 'merged' });
    expect(repo.sh('git rev-parse HEAD^2; test ! -e .git/MERGE_HEAD')).toBe(repo.sh('git rev-parse feat'));
  });

  test('makes the first commit, under the name of the agent if git has no identity', async () => {
    const own = await createSandbox();
    const repo = own.emptyRepository('git config --global --remove-section user; echo 1 >f');
    await expect(own.plan('git_commit', { message: 'm' }, repo.path)).rejects.toMatchObject({
      code: 'nothing-to-commit',
    });
    await roundTrip(own, repo.path, 'git_add', { paths: ['.'] });
    await roundTrip(own, repo.path, 'git_commit', { message: 'first' });
    expect(repo.sh('git log --format="%an %cn %s%p"')).toBe('tester tester first');
  });

  test('signs as the server user is set up to, unless told not to', async () => {
    const own = await createSandbox();
    const repo = own.repository(`ssh-keygen -q -t ed25519 -N '' -f ~/key; git config --global gpg.format ssh
      git config --global user.signingKey ~/key; git config --global commit.gpgSign true; echo 2 >docs/d; echo 3 >g`);
    const isSigned = () => repo.sh('git cat-file commit HEAD').includes('BEGIN SSH SIGNATURE');
    await own.call('git_commit', { message: 'm', files: ['g'] }, repo.path);
    expect(isSigned()).toBe(true);
    await own.call('git_commit', { message: 'm', files: ['docs'], sign: false }, repo.path);
    expect(isSigned()).toBe(false);
    await own.call('git_merge', { branch: 'feat' }, repo.path);
    expect(isSigned()).toBe(true);
  });

  test('changes nothing when signing fails', async () => {
    const own = await createSandbox();
    const repo = own.repository('git config --global gpg.program false; echo 2 >f');
    await expect(own.call('git_commit', { message: 'm', files: ['f'], sign: true }, repo.path)).rejects.toMatchObject({
      code: 'git-error',
    });
    expect(repo.sh('git log -1 --format=%s; git status -s')).toBe('c2\n M f');
  });

  test('commits the tree that was shown, and never over a commit made meanwhile', async () => {
    const repo = box.repository(STAGE_F);
    const [first, second] = [
      await box.plan('git_commit', { message: 'a' }, repo.path),
      await box.plan('git_commit', { message: 'b' }, repo.path),
    ];
    repo.sh('echo 3 >g; git add g');
    await first.run();
    await expect(second.run()).rejects.toMatchObject({ code: 'git-error' });
    expect(repo.sh('git show --format=%s --name-only')).toBe('a\n\nf');
  });

  test('flags a secret in the message and notes conflict markers', async () => {
    const repo = box.repository(`${CONFLICTED}; git add f`);
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const call = await box.plan('git_commit', { message: `use ${token}` }, repo.path);
    expect(dangersOf(call)).toEqual(['secret']);
    expect(call.plan.warnings.map(({ code }) => code)).toContain('conflict-markers');
    expect(JSON.stringify([call.plan, call.facts])).not.toContain(token);
  });
});
