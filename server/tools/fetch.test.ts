import { expect, test } from 'vitest';
import { lacksSshd, startSshServer } from '../git/testing/servers';
import { startHttpServer } from '../git/testing/servers-http';
import { sandboxWithRemote, TRANSPORTS } from '../git/testing/servers-sandbox';

test.for(TRANSPORTS)('fetches over $name', async ({ start, skip }, context) => {
  context.skip(Boolean(skip));
  const { box, repo, othersPush } = await sandboxWithRemote(start);
  othersPush('git tag v2');
  expect((await box.call('git_fetch', {}, repo.path)).updated).toEqual(['origin/main', 'v2']);
  expect(repo.sh('git log -1 --format=%s origin/main; git log -1 --format=%s main')).toBe('theirs\nc2');
  expect((await box.call('git_fetch', {}, repo.path)).updated).toEqual([]);
});

test('writes no branch and moves or prunes no tag, whatever the config says', async () => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  othersPush('git tag v1; git switch -qc feat; echo t >t');
  repo.sh(`git tag mine; git config fetch.prune true; git config fetch.pruneTags true; git config remote.origin.tagOpt --tags
    git config --add remote.origin.fetch '+refs/heads/feat:refs/heads/feat'
    git config --add remote.origin.fetch '+refs/tags/*:refs/tags/*'`);
  const before = repo.sh('git for-each-ref refs/heads refs/tags');
  expect((await box.call('git_fetch', {}, repo.path)).updated).toEqual(['origin/feat']);
  expect(repo.sh('git for-each-ref refs/heads refs/tags')).toBe(before);
});

test.each(['git_fetch', 'git_pull', 'git_push'])('%s does not write through a symbolic tracking ref', async (tool) => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  othersPush();
  repo.sh('git symbolic-ref refs/remotes/origin/main refs/heads/feat');
  await expect(box.call(tool as never, {}, repo.path)).rejects.toMatchObject({ code: 'git-error' });
  expect(repo.sh('git log -1 --format=%s feat')).toBe('feat');
});

test('takes a remote that is a relative path, and keeps a single-branch clone narrow', async () => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  othersPush();
  othersPush('git switch -qc other; echo o >o');
  repo.sh('git remote add -t main near ../served/origin');
  expect((await box.call('git_fetch', { remote: 'near' }, repo.path)).updated).toEqual(['near/main']);
});

test('uses a password in a configured URL without showing it', async () => {
  const { box, repo, url, othersPush } = await sandboxWithRemote((root) =>
    startHttpServer(root, { password: 'hunter=2' }),
  );
  repo.sh(`git config --global --remove-section credential.${new URL(url).origin}`);
  await expect(box.call('git_fetch', {}, repo.path)).rejects.toMatchObject({ code: 'auth-error' });
  repo.sh(`git remote set-url origin ${url.replace('://', '://agent:hunter=2@')}`);
  othersPush();
  const { plan, facts, run } = await box.plan('git_fetch', {}, repo.path);
  expect(JSON.stringify([plan, facts, await run()])).not.toContain('hunter');
});

test.skipIf(lacksSshd)('a key that is refused is auth-error', async () => {
  const { box, repo } = await sandboxWithRemote((root) => startSshServer(root, { admit: false }));
  await expect(box.call('git_fetch', {}, repo.path)).rejects.toMatchObject({ code: 'auth-error' });
});

test.for(TRANSPORTS)(
  'a remote that is unknown or gone over $name is remote-not-found',
  async ({ start, skip }, context) => {
    context.skip(Boolean(skip));
    const { box, repo, bare } = await sandboxWithRemote(start);
    box.sh(`rm -rf ${bare}`);
    for (const tool of ['git_fetch', 'git_pull', 'git_push'] as const) {
      for (const remote of ['origin', 'nope', '--all']) {
        await expect(box.call(tool, { remote }, repo.path)).rejects.toMatchObject({ code: 'remote-not-found' });
      }
    }
  },
);

test('a partial clone stays partial, and can pull and push', async () => {
  const { box, url, onOrigin, othersPush } = await sandboxWithRemote();
  onOrigin('git config uploadpack.allowFilter true');
  box.sh(`git clone -q --filter=blob:none ${url} partial`);
  const partial = `${box.workspace}/partial`;
  othersPush();
  await box.call('git_fetch', {}, partial);
  expect(box.sh('git rev-list --objects --missing=print origin/main --not main', partial)).toContain('?');
  await box.call('git_pull', {}, partial);
  box.sh('echo more >>theirs; git commit -qam more', partial);
  await box.call('git_push', {}, partial);
  expect(onOrigin('git show main:theirs')).toBe('theirs\nmore');
});
