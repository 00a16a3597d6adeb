import { describe, expect, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { lacksLfs } from '../git/testing/servers';
import { startHttpServer } from '../git/testing/servers-http';
import { sandboxWithRemote } from '../git/testing/servers-sandbox';
import { dangersOf } from './testing/repository-state';

const WRITES: [any, object][] = [
  ['git_checkout', { ref: 'feat' }],
  ['git_merge', { branch: 'origin/feat' }],
  ['git_reset', { mode: 'hard', ref: 'origin/feat' }],
  ['git_restore', { paths: ['f'], source: 'origin/feat' }],
  ['git_pull', { branch: 'feat' }],
];

describe('a partial clone', () => {
  async function partialClone() {
    const box = await createSandbox();
    const origin = box.repository('git config uploadpack.allowFilter true; git reset -q --hard v1');
    box.sh(`git clone -q --filter=blob:none file://${origin.path} clone`);
    return { box, origin: origin.path, top: `${box.workspace}/clone` };
  }

  test.each(WRITES)('names the remote that %s fetches from', async (tool, params) => {
    const { box, origin, top } = await partialClone();
    const call = await box.plan(tool, params, top);
    expect([call.plan.remote, dangersOf(call)]).toEqual([origin, []]);
    await call.run();
    expect(box.sh('cat f', top)).toBe('feat');
  });

  test.each(['remote.o.promisor true', 'remote.o.partialCloneFilter blob:none', 'extensions.partialClone o'])(
    'has a danger, and needs a new approval, if `%s` leads outside the workspace',
    async (setting) => {
      const { box, origin, top } = await partialClone();
      const before = await box.plan('git_checkout', { ref: 'feat' }, top);
      box.sh(
        `cp -a ${origin} ${box.root}/out; git config remote.o.url file://${box.root}/out; git config ${setting}`,
        top,
      );
      const after = await box.plan('git_checkout', { ref: 'feat' }, top);
      expect(dangersOf(after)).toEqual(['outside-workspace', 'several-remotes']);
      expect(after.digest).not.toBe(before.digest);
    },
  );

  test('names no remote when it has all that is needed, and pushes without fetching', async () => {
    const { box, top } = await partialClone();
    await box.call('git_checkout', { ref: 'feat' }, top);
    expect((await box.plan('git_checkout', { ref: 'main' }, top)).plan.remote).toBeUndefined();
    box.sh('echo mine >f; git commit -qam mine', top);
    expect(await box.call('git_push', {}, top)).toMatchObject({ pushed: true });
  });

  test('fetches nothing that went missing after the plan was made', async () => {
    const { box, top } = await partialClone();
    box.sh('git switch -qc own; echo local >f; git commit -qam own; git switch -q main', top);
    const call = await box.plan('git_checkout', { ref: 'own' }, top);
    const blob = box.sh("git rev-parse own:f | sed 's|..|.git/objects/&/|'", top);
    box.sh(`mkdir -p $(dirname ../r/${blob}); mv ${blob} ../r/${blob}`, top);
    await expect(call.run()).rejects.toMatchObject({ code: 'git-error' });
  });
});

describe.skipIf(lacksLfs())('Git LFS', () => {
  /** Origin's feat holds `f` in LFS, and the repository's own store is empty. */
  async function lfsClone(start?: typeof startHttpServer) {
    const setUp = await sandboxWithRemote(start);
    const { box, repo } = setUp;
    repo.sh(`git lfs install --skip-repo; git lfs track f; git add --renormalize .; git add .; git commit -qm lfs
      git switch -qC feat; echo large >f; git commit -qam large; git switch -q main`);
    await box.call('git_push', { branch: 'feat' }, repo.path);
    repo.sh('mv .git/lfs/objects .git/stored');
    return setUp;
  }

  test.each(WRITES)('%s names the server that it downloads from', async (tool, params) => {
    const { box, repo } = await lfsClone(startHttpServer);
    const call = await box.plan(tool, params, repo.path);
    expect([call.plan.remote, dangersOf(call)]).toEqual(['127.0.0.1/origin', []]);
    await call.run();
    expect(repo.sh('cat f')).toBe('large');
  });

  test('downloads from a folder, also into a linked worktree', async () => {
    const { box, repo } = await lfsClone();
    repo.sh('git worktree add -q --detach ../linked v1');
    await box.call('git_checkout', { ref: 'feat' }, `${box.workspace}/linked`);
    expect(repo.sh('cat ../linked/f; cat .git/lfs/objects/*/*/*')).toBe('large\nlarge');
  });

  test('downloads the first LFS file that a clone meets', async () => {
    const { box, repo, url } = await sandboxWithRemote(startHttpServer);
    repo.sh(`git lfs install --skip-repo; (cd docs; git lfs track '*.bin'); git add .; git commit -qm lfs
      git switch -qC feat; echo large >docs/a.bin; git add .; git commit -qm large`);
    for (const branch of ['main', 'feat']) await box.call('git_push', { branch }, repo.path);
    await box.call('git_clone', { url, path: 'clone' });
    await box.call('git_checkout', { ref: 'feat' }, 'clone');
    expect(box.sh('cat clone/docs/a.bin')).toBe('large');
  });

  test('a server in .lfsconfig is a danger, and only the one that was shown is asked', async () => {
    const { box, repo, server } = await lfsClone(startHttpServer);
    repo.sh(`git config -f .lfsconfig lfs.url ${server.url('else.git/info/lfs')}`);
    const call = await box.plan('git_checkout', { ref: 'feat' }, repo.path);
    expect([call.plan.remote, dangersOf(call)]).toEqual(['127.0.0.1/else.git/info/lfs', ['lfs-elsewhere']]);
    repo.sh(`git config -f .lfsconfig lfs.url ${server.url('unseen.git/info/lfs')}`);
    await call.run();
    expect(server.requests.at(-1)).toContain('GET /else.git/');
  });

  test('no server is asked if the plan names none', async () => {
    const { box, repo, server } = await lfsClone(startHttpServer);
    repo.sh(`mv .git/stored .git/lfs/objects; git config -f .lfsconfig lfs.url ${server.url('else.git/info/lfs')}`);
    const call = await box.plan('git_checkout', { ref: 'feat' }, repo.path);
    expect([call.plan.remote, dangersOf(call)]).toEqual([undefined, []]);
    repo.sh('rm -r .git/lfs/objects');
    const asked = server.requests.length;
    await expect(call.run()).rejects.toMatchObject({ code: 'git-error' });
    expect(server.requests).toHaveLength(asked);
  });
});
