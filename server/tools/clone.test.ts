import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../git/testing/sandbox';
import { lacksLfs, startStalledServer } from '../git/testing/servers';
import { sandboxWithRemote, TRANSPORTS, watchRun } from '../git/testing/servers-sandbox';

test.for(TRANSPORTS)('clones over $name, into folders that it makes', async ({ start, skip }, context) => {
  context.skip(Boolean(skip));
  const { box, url } = await sandboxWithRemote(start);
  const path = join(box.workspace, 'a/b/copy');
  const planned = await box.plan('git_clone', { url: ` ${url}\n`, path });
  expect(planned.plan).toMatchObject({ undoable: false, summary: expect.stringContaining(url) });
  expect(existsSync(join(box.workspace, 'a'))).toBe(false);
  const { control, seen } = watchRun();
  expect(await planned.run(control)).toMatchObject({ url, path });
  expect(box.sh('git log -1 --format=%s; git status --short; git remote get-url origin', path)).toBe(`c2\n${url}`);
  expect(seen.phases).toContain('Counting objects');
  expect(readdirSync(box.workspace).filter((name) => name.startsWith('.'))).toEqual([]);
  expect(await planned.inspect()).toMatchObject({ result: { url, path } });
});

test.each([
  ['mkdir d', 'd', 'path-exists'],
  ['touch d', 'd', 'path-exists'],
  ['ln -s nowhere d', 'd', 'path-exists'],
  ['ln -s /nowhere/else d', 'd', 'path-exists'],
  ['true', `d/${'x'.repeat(256)}`, 'git-error'],
  ['touch d', 'd/e', 'git-error'],
  ['git init -q d', 'd/.git/modules/x', 'git-error'],
  ['mkdir d', 'd/.GIT', 'git-error'],
  ['ln -s .. d', 'd/out', 'outside-workspace'],
])('after %j, a clone into %s is %s', async (script, path, code) => {
  const box = await createSandbox();
  box.sh(script, box.workspace);
  await expect(box.plan('git_clone', { url: 'https://127.0.0.1/r', path })).rejects.toMatchObject({ code });
});

test('leaves alone what appears at the path while it runs', async () => {
  const { box, url } = await sandboxWithRemote();
  const planned = await box.plan('git_clone', { url, path: 'd' });
  box.sh('mkdir d', box.workspace);
  await expect(planned.run()).rejects.toMatchObject({ code: 'path-exists' });
  box.sh(`git clone -q ${url} d`, box.workspace);
  expect((await planned.inspect()).result).toBeUndefined();
  expect(existsSync(join(box.workspace, 'd/.git'))).toBe(true);
});

test('a clone that fails, is stopped or stalls leaves nothing', async () => {
  const box = await createSandbox({ limits: { networkSilenceSeconds: 1 } });
  const stalled = await startStalledServer();
  onTestFinished(stalled.close);
  const clone = (url: string) => box.plan('git_clone', { url, path: 'p/q/d' });

  await expect((await clone(`file://${box.workspace}/none`)).run()).rejects.toMatchObject({
    code: 'git-error',
    message: expect.stringContaining('does not appear to be a git repository'),
  });
  const { control, stop } = watchRun();
  const stopped = (await clone(stalled.url('r'))).run(control);
  const socket = await stalled.connected;
  stop('The server was shut down.');
  await expect(stopped).rejects.toMatchObject({
    code: 'cancelled',
    message: 'The server was shut down. Nothing was left behind.',
  });
  await expect.poll(() => socket.destroyed).toBe(true);
  await expect((await clone(stalled.url('r'))).run()).rejects.toMatchObject({ code: 'timeout' });
  expect(readdirSync(box.workspace)).toEqual([]);
});

test("shows and uses the URL after the server user's insteadOf, without its token", async () => {
  const { box, root } = await sandboxWithRemote();
  box.sh(`git config --global url.file://${root}/.insteadOf https://127.0.0.1/
    git config --global url.https://bot:hunter2@127.0.0.1:9/.insteadOf https://127.0.0.1/private/`);
  const planned = await box.plan('git_clone', { url: 'https://127.0.0.1/origin.git', path: 'd' });
  expect(planned.plan.remote).toBe(`${root}/origin`);
  await planned.run();
  expect(box.sh('git config remote.origin.url', join(box.workspace, 'd'))).toBe('https://127.0.0.1/origin.git');

  const { plan, facts } = await box.plan('git_clone', { url: 'https://127.0.0.1/private/x', path: 'e' });
  expect(plan.summary).toContain('https://127.0.0.1:9/x');
  expect(JSON.stringify([plan, facts])).not.toContain('hunter2');
});

test.each([
  ['a link', 'ln -s $OUT src'],
  ['a name that git completes', 'ln -s $OUT src.git'],
  ['a .git file', 'mkdir src; echo "gitdir: $OUT" >src/.git'],
  ['alternates', 'git init -q --bare src; echo $OUT/objects >src/objects/info/alternates'],
])(
  'a source that leaves the workspace through %s is a danger, and the data folder is refused',
  async (_how, script) => {
    const box = await createSandbox();
    const planFrom = (outside: string) => {
      box.sh(`rm -rf src src.git; OUT=${outside}; git init -q --bare $OUT; ${script}`, box.workspace);
      return box.plan('git_clone', { url: `file://${box.workspace}/src`, path: 'd' });
    };
    expect((await planFrom(join(box.root, 'out.git'))).plan.warnings).toMatchObject([{ level: 'danger' }]);
    await expect(planFrom(join(box.dataDir, 'x.git'))).rejects.toMatchObject({ code: 'outside-workspace' });
  },
);

test('says when the result is empty or has submodules', async () => {
  const { box, url, bare, othersPush } = await sandboxWithRemote();
  box.sh('git init -q --bare empty.git', box.workspace);
  const empty = await box.call('git_clone', { url: `file://${box.workspace}/empty.git`, path: 'e' });
  expect(empty.message).toMatch(/is empty/);
  othersPush(`git -c protocol.file.allow=always submodule -q add ${bare} sub`);
  expect((await box.call('git_clone', { url, path: 'd' })).message).toMatch(/submodules were not fetched/);
  expect(readdirSync(join(box.workspace, 'd/sub'))).toEqual([]);
});

test.skipIf(lacksLfs())('leaves LFS files as pointers and says so', async () => {
  const { box, url, othersPush } = await sandboxWithRemote();
  box.sh('git lfs install --skip-repo');
  othersPush('mkdir art; cd art; git lfs track "*.bin"; echo big >a.bin');
  expect((await box.call('git_clone', { url, path: 'd' })).message).toMatch(/LFS/);
  expect(box.sh('cat d/art/a.bin', box.workspace)).toContain('oid sha256:');
});

test('after a crash it clears away its own half-made clone, and no other', async () => {
  const box = await createSandbox();
  const planned = await box.plan('git_clone', { url: 'https://127.0.0.1/r', path: 'p/d' });
  box.sh(`mkdir -p p .countersign-clone-${planned.callId}/clone/.git .countersign-clone-other`);
  expect((await planned.inspect()).result).toBeUndefined();
  expect(readdirSync(box.workspace).sort()).toEqual(['.countersign-clone-other', 'p']);
});
