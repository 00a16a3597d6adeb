import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { loadSigningKey, signingKeyFile } from '../audit/signing-key';
import { cableTo } from '../db/testing/cable';
import { freshDatabaseUrl } from '../db/testing/databases';
import { crash } from '../faults/testing/processes';
import { startGitDaemon } from '../git/testing/servers';
import { apiFor } from '../testing/api';
import { startTestServer } from '../testing/server';
import { freshProduct, joinHost, runningProduct } from './testing/hosts';

async function twoHosts() {
  const a = await runningProduct({ COUNTERSIGN_NODE_NAME: 'a' });
  return { a, b: await joinHost(a, 'b') };
}

test('any host decides a call, and its own host runs it', async () => {
  const { a, b } = await twoHosts();
  const call = await b.agent.submit('git_branch', { name: 'topic' }, { repo: b.repo });
  const waits = Promise.all([a.agent.get(call, 60), b.agent.get(call, 60)]);
  expect((await a.admin.trpc.calls.inbox.query()).items).toMatchObject([{ id: call.id, node: 'b' }]);
  await Promise.allSettled([a.admin.approve(call), b.admin.approve(call)]);
  expect(await waits).toMatchObject([{ status: 'succeeded', decisions: [{}] }, { status: 'succeeded' }]);
  expect([a.git('branch --list topic'), b.product.box.sh('git branch --list topic', b.repo)]).toEqual(['', 'topic']);

  await a.product.cli('agent', 'revoke', 'builder');
  expect((await b.agent.request('GET', '/calls')).status).toBe(401);
  for (const { product } of [a, b]) await product.cli('audit', 'verify');
});

test('a host that is down shows as down, and its approved calls wait for it', async () => {
  const { a, b } = await twoHosts();
  const hosts = async () => (await a.admin.ok('GET', '/hosts')).items;
  const call = await b.agent.submit('git_branch', { name: 'topic' }, { repo: b.repo });
  await expect.poll(hosts).toMatchObject([{ isThisHost: true }, { status: 'up', url: b.product.url() }]);
  expect((await a.admin.request('DELETE', '/hosts/b')).status).toBe(400);

  await crash(b.product);
  expect((await a.admin.ok('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest })).status).toBe('approved');
  expect(await hosts()).toMatchObject([{ status: 'up' }, { status: 'down', calls: { approved: 1 } }]);
  await b.product.start();
  expect((await a.agent.get(call, 60)).status).toBe('succeeded');

  await b.product.stop();
  await a.admin.ok('DELETE', '/hosts/b');
  expect(await hosts()).toMatchObject([{ name: 'a' }]);
});

test('a host is refused under a name that is in use, and with another key', async () => {
  const { product: first } = await runningProduct({ COUNTERSIGN_NODE_NAME: 'a' });
  const second = await freshProduct({ DATABASE_URL: first.env.DATABASE_URL });
  const refusal = async (...args: string[]) => (await second.run(['serve', '--port', '0', ...args])).stderr;
  const sharedKey = ['--signing-key', signingKeyFile(first.box)];
  expect(await refusal('--node-name', 'a', ...sharedKey)).toMatch(/^.*"a" is already running.*--node-name\.\n$/);
  await loadSigningKey(second.box);
  expect(await refusal('--node-name', 'b')).toMatch(/^.*with one key, and .* is another\. Copy .*\n$/);
  await second.start('--node-name', 'b', ...sharedKey);
});

test('a host without the key works, makes none of its own, and says so', async () => {
  const a = await runningProduct({ COUNTERSIGN_NODE_NAME: 'a' });
  const b = await freshProduct({ DATABASE_URL: a.product.env.DATABASE_URL, COUNTERSIGN_NODE_NAME: 'b' });
  const token = await b.cli('agent', 'add', 'other', '--repo', b.box.repository());
  await b.start();
  const call = await apiFor(b.url(), token).submit('git_branch', { name: 'topic' });
  expect((await a.admin.approve(call)).status).toBe('succeeded');

  const keyAdvice = expect.stringContaining(`Copy ${signingKeyFile(a.product.box)}`);
  expect((await a.admin.ok('GET', '/hosts')).items).toMatchObject([{ keyAdvice: null }, { keyAdvice }]);
  expect((await b.run(['backup', 'saved'])).stderr).toContain('Back up on a host that has it');
  expect(await b.cli('audit', 'key')).toBe(await a.product.cli('audit', 'key'));
  for (const host of [a.product, b]) await host.cli('audit', 'verify');
  await b.stop();
  expect(b.output().match(/"level":"(warn|error)".*/g)).toEqual([expect.stringContaining('lacks the signing key')]);
  expect(existsSync(signingKeyFile(b.box))).toBe(false);
});

test("another host's console shows a clone's progress and stops it", async () => {
  const { a, b } = await twoHosts();
  const { box } = b.product;
  box.sh('head -c 3000000 /dev/urandom >large; git add large; git commit -qm large', b.repo);
  const daemon = await startGitDaemon(box.workspace);
  onTestFinished(() => daemon.close());
  const url = await stallAfter(1_000_000, daemon.url('app'));
  const call = await b.agent.submit('git_clone', { url, path: 'copy' });
  await a.admin.ok('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest });
  await expect.poll(async () => (await a.admin.trpc.calls.detail.query(call)).progress).toHaveProperty('phase');
  await a.admin.ok('POST', `/calls/${call.id}/stop`);
  expect((await a.agent.get(call, 60)).status).toMatch(/^(interrupted|failed)$/);
  expect(box.sh('ls -A')).toBe('app');
});

test('a lost database stops new work, and the server heals by itself', async () => {
  const cable = await cableTo(await freshDatabaseUrl());
  const { url, agent, admin } = await startTestServer({ databaseUrl: cable.url, metricsToken: 'scraper' });
  const health = async () => (await fetch(`${url}/healthz`)).status;
  const call = await agent.submit('git_branch', { name: 'topic' });

  cable.cut();
  const refused = await agent.request('POST', '/calls', { tool: 'git_branch', params: { name: 'other' } });
  expect([refused.status, refused.body.error.code, refused.headers.get('retry-after')]).toEqual([
    503,
    'unavailable',
    '2',
  ]);
  expect(await health()).toBe(503);
  const metrics = await fetch(`${url}/metrics`, { headers: { authorization: 'Bearer scraper' } });
  expect(await metrics.text()).toContain('countersign_database_up 0');

  cable.mend();
  await expect.poll(health).toBe(200);
  expect((await admin.approve(call)).status).toBe('succeeded');
  expect((await admin.ok('GET', '/calls')).items).toHaveLength(1);
});

/** The URL of a relay that passes on only so many bytes of the answer. */
async function stallAfter(bytes: number, url: string) {
  const target = new URL(url);
  const relay = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    let left = bytes;
    near.on('error', () => {}).pipe(far.on('error', () => {}));
    far.on('data', (chunk) => {
      if (left > 0) near.write(chunk);
      left -= chunk.length;
    });
  });
  onTestFinished(() => void relay.close());
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(new URL(url), { port: relay.address().port }).href;
}
