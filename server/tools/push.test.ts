import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lacksLfs } from '../git/testing/servers';
import { startHttpServer } from '../git/testing/servers-http';
import { sandboxWithRemote, TRANSPORTS, watchRun } from '../git/testing/servers-sandbox';
import type { Evidence } from './plan';
import { OutcomeUnknown, PlanOutdated } from './tool';

const commit = (name: string) => `echo ${name} >${name}; git add .; git commit -qm ${name};`;
const shown = ({ evidence }: { evidence: Evidence }) =>
  evidence.flatMap((section) => (section.kind === 'commits' ? section.commits.map(({ subject }) => subject) : []));
const TIP = 'git log -1 --format=%s main';

test.for(TRANSPORTS)('pushes what it showed over $name', async ({ start, skip }, context) => {
  context.skip(Boolean(skip));
  const { box, repo, onOrigin } = await sandboxWithRemote(start);
  const [oldCommit, newCommit] = repo.sh(`git rev-parse main; ${commit('mine')} git rev-parse main`).split('\n');
  const planned = await box.plan('git_push', {}, repo.path);
  expect(planned.plan).toMatchObject({
    branch: 'main',
    oldCommit,
    newCommit,
    pushesDefaultBranch: true,
    undoable: false,
  });
  expect(planned.evidence).toMatchObject([{ commits: [{ subject: 'mine' }] }, { files: [{ path: 'mine' }] }]);
  expect((await planned.inspect()).result).toBeUndefined();
  repo.sh(commit('unseen'));
  expect(await planned.run()).toMatchObject({ pushed: true, remote: 'origin', branch: 'main', oldCommit, newCommit });
  expect([onOrigin('git rev-parse main'), repo.sh('git rev-parse origin/main')]).toEqual([newCommit, newCommit]);
  expect(await planned.inspect()).toMatchObject({ result: { newCommit } });
});

test('uses one connection, after approval, and passes on what the remote says', async () => {
  const { box, repo, server, onOrigin } = await sandboxWithRemote(startHttpServer);
  onOrigin(`printf '#!/bin/sh\necho Open https://example.com/pull/1' >hooks/post-receive; chmod +x hooks/post-receive`);
  repo.sh(commit('mine'));
  const planned = await box.plan('git_push', {}, repo.path);
  expect(server.connections).toBe(0);
  expect((await planned.run()).message).toContain('Open https://example.com/pull/1');
  expect(server.connections).toBe(1);
});

test('a first push sets the upstream and sends one branch, whatever the config says', async () => {
  const { box, repo, onOrigin } = await sandboxWithRemote();
  repo.sh(`git tag feat main; git config push.followTags true; git config remote.origin.push +refs/heads/feat:refs/heads/main
    git worktree add -q ../linked feat`);
  const planned = await box.plan('git_push', {}, `${repo.path}/../linked`);
  expect([shown(planned), planned.plan.pushesDefaultBranch]).toEqual([['feat'], false]);
  await planned.run();
  expect(onOrigin('git for-each-ref --format="%(refname) %(subject)"')).toBe(
    'refs/heads/feat feat\nrefs/heads/main c2',
  );
  expect(repo.sh('git rev-parse --abbrev-ref "feat@{upstream}"')).toBe('origin/feat');
});

test.each([
  ['an edited tracking ref', 'git update-ref refs/remotes/origin/main HEAD~', 'main'],
  ['an invented tracking ref', 'git update-ref refs/remotes/origin/fake HEAD~; git branch topic', 'topic'],
  ['a tracking ref that claims it all', 'git update-ref refs/remotes/origin/main HEAD', 'main'],
])('%s hides no commit', async (_what, script, branch) => {
  const { box, repo, onOrigin } = await sandboxWithRemote();
  repo.sh(commit('hidden') + commit('mine') + script);
  const first = await box.plan('git_push', { branch }, repo.path);
  expect(shown(first)).not.toContain('hidden');
  await expect(first.run()).rejects.toBeInstanceOf(PlanOutdated);
  expect(onOrigin('git log --all --format=%s')).toBe('c2\nc1');
  const second = await box.plan('git_push', { branch }, repo.path);
  expect(shown(second)).toEqual(['mine', 'hidden']);
  expect(second.digest).not.toBe(first.digest);
  await second.run();
  expect(onOrigin(`git log -1 --format=%s ${branch}`)).toBe('mine');
});

test('goes ahead when the remote already has some of it, or has only moved elsewhere', async () => {
  const { box, repo, bare, othersPush } = await sandboxWithRemote();
  const oldCommit = repo.sh(`${commit('one')} git push -q ${bare} main; git rev-parse main; ${commit('two')}`);
  expect(await box.call('git_push', {}, repo.path)).toMatchObject({ oldCommit });
  othersPush();
  expect(await box.call('git_push', { branch: 'feat' }, repo.path)).toMatchObject({ pushed: true });
});

test('never forces, whether or not it knows that the remote is ahead', async () => {
  const { box, repo, onOrigin, othersPush } = await sandboxWithRemote();
  othersPush();
  for (const script of [commit('mine'), 'git fetch -q', 'git reset -q --hard HEAD~']) {
    repo.sh(script);
    await expect(box.call('git_push', {}, repo.path)).rejects.toMatchObject({ code: 'rejected' });
  }
  expect(onOrigin(TIP)).toBe('theirs');
});

/** Stores the object `content` under the id of `victim`. */
const forge = (victim: string, content: string) =>
  `at() { git rev-parse $1 | sed 's|..|.git/objects/&/|'; }; from=$(at ${content}); to=$(at ${victim}); cp -f $from $to;`;

test.each([
  ['knows', 'git fetch -q'],
  ['does not know', 'git fetch -q; git update-ref refs/remotes/origin/main main~'],
])('a forged parent drops no commit from a remote that it %s to be ahead', async (_name, script) => {
  const { box, repo, onOrigin, othersPush } = await sandboxWithRemote();
  othersPush();
  repo.sh(`${commit('mine')} ${script}; git update-ref refs/theirs $(git -C ../served/origin.git rev-parse main)
    ${forge('main~', '$(git commit-tree -m c2 -p refs/theirs main~^{tree})')}`);
  await expect(box.call('git_push', {}, repo.path)).rejects.toThrow();
  expect(onOrigin(TIP)).toBe('theirs');
});

test.each([
  ['the new blob', forge('main:g', 'main:f')],
  ['the old blob', forge('main~:g', 'main:g')],
  ['a new tree', forge('main:docs', 'main~:docs')],
  ['an old tree', forge('main~:docs', 'main:docs')],
])('no diff is shown from a forgery of %s', async (_name, script) => {
  const { box, repo } = await sandboxWithRemote();
  repo.sh(`echo unseen >g; echo hidden >docs/d; git commit -qam mine; ${script}`);
  await expect(box.plan('git_push', {}, repo.path)).rejects.toMatchObject({ code: 'unsafe-repo' });
});

test('the diff is of the commit, even if the index vouches for other content on disk', async () => {
  const { box, repo } = await sandboxWithRemote();
  repo.sh(`git config core.checkStat minimal; git config core.trustCtime false
    echo real >g; touch -t 200101010000 g; git commit -qam mine; echo fake >g; touch -t 200101010000 g`);
  expect(JSON.stringify((await box.plan('git_push', {}, repo.path)).evidence)).toContain('+real');
});

test('pushes a merge of what the remote has, to a new branch and to an old one', async () => {
  const { box, repo, othersPush } = await sandboxWithRemote();
  othersPush();
  othersPush('echo more >theirs');
  repo.sh('git fetch -q; git switch -q feat; git merge -q --no-edit origin/main~; git branch -f main');
  const planned = await box.plan('git_push', {}, repo.path);
  expect(planned.evidence[1]).toMatchObject({ files: [{ path: 'f' }, { path: 'new' }] });
  await planned.run();
  repo.sh('git switch -q main; git merge -q --no-edit origin/main');
  expect(await box.call('git_push', {}, repo.path)).toMatchObject({ pushed: true });
});

test('finds a secret that a later commit removes, and one in a message', async () => {
  const { box, repo } = await sandboxWithRemote();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  repo.sh(
    `echo ${token} >key; git add .; git commit -qm add; git rm -q key; git commit -qm remove -m 'diff --git a a' -m ${token}`,
  );
  const { plan, evidence } = await box.plan('git_push', {}, repo.path);
  expect(plan.warnings).toMatchObject([
    { level: 'danger', message: expect.stringMatching(/commit message.*:key line 1/) },
  ]);
  expect(JSON.stringify([plan, evidence])).not.toContain(token);
});

test('shows and checks each push URL by itself', async () => {
  const { box, repo, root, url } = await sandboxWithRemote();
  repo.sh(`git init -q --bare ${root}/mirror.git; ${commit('mine')}
    git remote set-url --add --push origin ${url}; git remote set-url --add --push origin ${root}/mirror.git`);
  const planned = await box.plan('git_push', {}, repo.path);
  expect(shown(planned)).toEqual(['mine', 'c2', 'c1']);
  expect(planned.plan.effects).toMatchObject([{ remote: `${root}/origin` }, { remote: `${root}/mirror` }, {}]);
  await planned.run();
  expect(box.sh(`cd origin.git; ${TIP}; cd ../mirror.git; ${TIP}`, root)).toBe('mine\nmine');
});

test('follows no redirect, except to the same name with .git', async () => {
  const { box, repo, server, onOrigin } = await sandboxWithRemote((root) =>
    startHttpServer(root, {
      intercept({ url }, response) {
        if (url!.startsWith('/origin.git/')) return false;
        response.writeHead(301, { location: url!.replace(/^\/[^/]+/, '/origin.git') }).end();
        return true;
      },
    }),
  );
  repo.sh(`${commit('mine')} git remote set-url origin ${server.url('moved')}`);
  await expect(box.call('git_push', {}, repo.path)).rejects.toThrow(/redirects/);
  expect(onOrigin(TIP)).toBe('c2');
  repo.sh(`git remote set-url origin ${server.url('origin')}`);
  await box.call('git_push', {}, repo.path);
  expect(onOrigin(TIP)).toBe('mine');
});

test('a folder that is pushed to starts none of its programs', async () => {
  const { box, repo, onOrigin } = await sandboxWithRemote();
  const mark = `${box.root}/ran`;
  onOrigin(`printf '#!/bin/sh\ntouch ${mark}' >hooks/pre-receive; chmod +x hooks/pre-receive
    git config hook.x.command 'touch ${mark}'; git config hook.x.event post-receive
    echo ${repo.path}/.git/objects >objects/info/alternates; git config core.alternateRefsCommand 'touch ${mark}'`);
  repo.sh(commit('mine'));
  await box.call('git_push', {}, repo.path);
  expect([onOrigin(TIP), existsSync(mark)]).toEqual(['mine', false]);
});

test('does not move a branch that is checked out in the folder it pushes to', async () => {
  const { box, repo } = await sandboxWithRemote();
  repo.sh(`git clone -q . ../live; git -C ../live config receive.denyCurrentBranch updateInstead
    git -C ../live worktree add -q ../live-feat feat; git remote add live ../live
    ${commit('mine')} git switch -q feat; ${commit('more')}`);
  for (const branch of ['main', 'feat']) {
    await expect(box.call('git_push', { remote: 'live', branch }, repo.path)).rejects.toMatchObject({
      code: 'rejected',
    });
  }
});

test('a push that is stopped while the remote holds it has an unknown outcome', async () => {
  const { control, stop } = watchRun();
  const { box, repo } = await sandboxWithRemote((root) =>
    startHttpServer(root, { intercept: ({ url }) => url!.endsWith('/git-receive-pack') && (stop() ?? true) }),
  );
  repo.sh(commit('mine'));
  const planned = await box.plan('git_push', {}, repo.path);
  await expect(planned.run(control)).rejects.toBeInstanceOf(OutcomeUnknown);
  expect(await planned.inspect()).toEqual({ found: expect.stringContaining('main is at') });
});

test.skipIf(lacksLfs())('uploads LFS objects before the commit, and shows another LFS server as a danger', async () => {
  const { box, repo, server } = await sandboxWithRemote((root) => startHttpServer(root, { password: 'pw' }));
  repo.sh(`git lfs install; git lfs track '*.bin'; ${commit('a.bin')}`);
  await box.call('git_push', {}, repo.path);
  expect([...server.lfsObjects.values()].map(String)).toEqual(['a.bin\n']);
  expect(server.requests.at(-1)).toBe('POST /origin.git/git-receive-pack');

  repo.sh(`git config -f .lfsconfig lfs.url ${server.url('else.git/info/lfs')}; ${commit('b.bin')}`);
  const planned = await box.plan('git_push', {}, repo.path);
  expect(planned.plan.warnings).toContainEqual(expect.objectContaining({ level: 'danger', code: 'lfs-elsewhere' }));
  repo.sh(`git config -f .lfsconfig lfs.pushurl ${server.url('unseen.git/info/lfs')}`);
  await planned.run();
  expect(server.requests.filter((request) => request.startsWith('PUT')).at(-1)).toContain('/else.git/');
});

test.skipIf(lacksLfs())('copies LFS objects to a folder', async () => {
  const { box, repo, onOrigin } = await sandboxWithRemote();
  repo.sh(`git lfs install; git lfs track '*.bin'; ${commit('a.bin')}`);
  await box.call('git_push', {}, repo.path);
  expect(onOrigin('cat lfs/objects/*/*/*')).toBe('a.bin');
});

test.each(['nope', ':main', '+main', 'v1', '--all', 'main~1'])('%j is branch-not-found', async (branch) => {
  const { box, repo } = await sandboxWithRemote();
  await expect(box.plan('git_push', { branch }, repo.path)).rejects.toMatchObject({ code: 'branch-not-found' });
});

test('a shallow clone pushes to where it came from, and a cut in history hides nothing', async () => {
  const { box, repo, url, onOrigin } = await sandboxWithRemote();
  box.sh(`git clone -q --depth 1 ${url} shallow; cd shallow; ${commit('deep')} git branch topic`);
  for (const branch of ['topic', 'main']) await box.call('git_push', { branch }, `${box.workspace}/shallow`);
  expect(onOrigin(TIP)).toBe('deep');
  repo.sh(`git switch -qc cut; ${commit('hidden')} ${commit('mine')} git rev-parse HEAD >.git/shallow`);
  await expect(box.plan('git_push', {}, repo.path)).rejects.toThrow(/shallow/);
});

test('fills an empty remote, and is content when there is nothing to send', async () => {
  const { box, repo, root } = await sandboxWithRemote();
  repo.sh(`git init -q --bare ${root}/new.git; git remote add new ${root}/new.git; git branch -m main start`);
  const planned = await box.plan('git_push', { remote: 'new' }, repo.path);
  expect([shown(planned), planned.plan.pushesDefaultBranch]).toEqual([['c2', 'c1'], true]);
  expect(await planned.run()).not.toHaveProperty('oldCommit');
  expect((await box.call('git_push', { remote: 'new' }, repo.path)).message).toMatch(/already up to date/);
});

test("a remote's hook that refuses is rejected, with its words", async () => {
  const { box, repo, onOrigin } = await sandboxWithRemote(startHttpServer);
  onOrigin(`printf '#!/bin/sh\necho protected; exit 1' >hooks/pre-receive; chmod +x hooks/pre-receive`);
  repo.sh(commit('mine'));
  await expect(box.call('git_push', {}, repo.path)).rejects.toMatchObject({
    code: 'rejected',
    message: expect.stringContaining('remote: protected'),
  });
});

test('sends no commit of a submodule', async () => {
  const { box, repo, root, onOrigin } = await sandboxWithRemote();
  repo.sh(`git clone -q --bare . ${root}/sub.git; git -c protocol.file.allow=always submodule -q add ${root}/sub.git sub
    git config push.recurseSubmodules on-demand; (cd sub; ${commit('inner')}); ${commit('outer')}`);
  const planned = await box.plan('git_push', {}, repo.path);
  expect(planned.evidence[1]).toMatchObject({ files: [{}, {}, { path: 'sub', newMode: '160000' }] });
  await planned.run();
  expect([onOrigin(TIP), box.sh(TIP, `${root}/sub.git`)]).toEqual(['outer', 'c2']);
});
