import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { expect, type TestContext, test } from 'vitest';
import { createSandbox } from '../testing/sandbox';
import { watchedServer } from './testing/server';

/** A server that has one of its folders on a small disk of its own. */
async function serverWithSmall(folder: 'data' | 'workspace', { skip, onTestFinished }: TestContext) {
  const box = createSandbox();
  const disk = box[folder];
  mkdirSync(disk, { recursive: true });
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', disk]).status === 0;
  if (!mounted) box.remove();
  skip(!mounted, 'mounting a small disk needs root on Linux');
  onTestFinished(() => {
    spawnSync('umount', ['--lazy', disk]);
    box.remove();
  });
  return {
    ...(await watchedServer({}, { ...box, remove() {} })),
    fill: (spareBytes = 0) => box.sh(`cat /dev/zero >>filler || truncate -s -${spareBytes} filler`, disk),
    makeRoom: () => rmSync(`${disk}/filler`),
  };
}

test('with the data disk full nothing runs unrecorded, and all goes on once there is room', async (context) => {
  const { product, git, agent, admin, approve, sh, fill, makeRoom } = await serverWithSmall('data', context);
  const waiting = await agent.submit('git_branch', { name: 'waiting' });
  const running = await agent.submit('git_branch', { name: 'running' }, { repo: product.box.repository('site-1/app') });
  git.hold('site-1', 'before', 1);
  await approve(running);
  await expect.poll(() => git.isHeld('site-1')).toBe(true);

  fill();
  const acknowledged = [];
  // SQLite first uses up the room inside its files.
  await expect
    .poll(async () => {
      const { status, body } = await agent.request('POST', '/calls', { tool: 'git_status', intent: 'x'.repeat(9000) });
      if (status === 200) acknowledged.push(body);
      return [status, body.error?.message];
    })
    .toEqual([503, expect.stringMatching(/disk is full/)]);
  expect((await approve(waiting)).status).toBe(503);
  expect(git.steps('site-0')).toEqual([]);
  git.release('site-1');
  expect((await admin.get(running, 1)).status).toBe('running');
  expect((await fetch(`${product.url()}/healthz`)).status).toBe(503);

  makeRoom();
  expect((await admin.get(running, 60)).status).toBe('succeeded');
  expect((await admin.approve(waiting)).status).toBe('succeeded');
  expect(sh('git branch --list waiting')).toBe('waiting');
  for (const call of acknowledged) expect((await admin.get(call)).id).toBe(call.id);
  expect((await fetch(`${product.url()}/healthz`)).status).toBe(200);
  await product.cli('audit', 'verify');

  await product.stop();
  fill();
  expect((await product.run(['serve', '--port', '0'])).stderr).toMatch(/^.*(disk|space).*\n$/i);
  makeRoom();
  await product.start();
  await product.cli('audit', 'verify');
});

test('work that cannot be saved first is not discarded', async (context) => {
  const { agent, admin, sh, fill, makeRoom } = await serverWithSmall('data', context);
  const work = sh('head -c 5000000 /dev/urandom >readme; cksum readme');
  const reset = () => agent.submit('git_reset', { mode: 'hard', ref: 'HEAD' });
  const call = await reset();
  fill(2_000_000);
  const { status, error } = await admin.approve(call);
  expect([status, error.message]).toEqual(['failed', expect.stringMatching(/no space|disk is full/i)]);
  expect(sh('cksum readme')).toBe(work);
  makeRoom();
  expect((await admin.approve(await reset())).status).toBe('succeeded');
});

test("with the repository's disk full no write claims success, no work is lost, and each works later", async (context) => {
  const { product, agent, admin, repo, sh, fill, makeRoom } = await serverWithSmall('workspace', context);
  sh(`git switch -qc side; head -c 400000 /dev/urandom >readme; git commit -qam large; git switch -q main
      head -c 400000 /dev/urandom >work`);
  const state = () => sh('ls -A ../..; git status -sb; git for-each-ref; cksum readme work; find .git -name "*.lock"');
  const attempt = async (tool: string, params: object) => {
    const call = await agent.submit(tool, params);
    return call.status === 'pending' ? admin.approve(call) : call;
  };

  for (const [tool, params] of [
    ['git_clone', { url: `file://${repo}`, path: 'copy' }],
    ['git_checkout', { ref: 'side' }],
    ['git_merge', { branch: 'side' }],
    ['git_add', { paths: ['work'] }],
    ['git_commit', { message: 'work' }],
    ['git_branch', { name: 'topic' }],
  ] as const) {
    for (const spareBytes of /commit|branch/.test(tool) ? [0] : [0, 100_000]) {
      const before = state();
      fill(spareBytes);
      const call = await attempt(tool, params);
      makeRoom();
      const name = `${tool} with ${spareBytes} bytes free`;
      expect
        .soft([call.status, call.error?.message], name)
        .toEqual([expect.stringMatching(/failed|interrupted/), expect.stringMatching(/no space|disk/i)]);
      // What git tore on the way is put right by the call's undo.
      if (state() !== before) await admin.settled(await admin.ok('POST', `/calls/${call.id}/undo`));
      expect(state(), name).toBe(before);
    }
    expect((await attempt(tool, params)).status, tool).toBe('succeeded');
    // Not tried on the full disk, where it works: the large file that it removes makes the room.
    sh('git switch -q main');
  }
  await product.cli('audit', 'verify');
});
