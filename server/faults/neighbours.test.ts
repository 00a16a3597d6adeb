import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { startStalledServer } from '../git/testing/servers';
import { times, watchedServer } from './testing/server';

test('a stalled remote holds up no other call', async () => {
  const { agent, admin, approve, repo } = await watchedServer();
  const remote = await startStalledServer();
  onTestFinished(() => remote.close());
  const stalled = await times(20, (n) => agent.submit('git_clone', { url: remote.url('app'), path: `stalled-${n}` }));
  await Promise.all([...stalled.map(approve), remote.connected]);

  expect((await agent.submit('git_status')).status).toBe('succeeded');
  for (const [tool, params] of [
    ['git_branch', { name: 'topic' }],
    ['git_clone', { url: `file://${repo}`, path: 'copy' }],
  ])
    expect((await admin.approve(await agent.submit(tool, params))).status).toBe('succeeded');
  expect((await admin.ok('GET', '/calls?status=running')).items).toHaveLength(20);
});

test('a reader of the live feed that stalls holds up nobody, and misses nothing', async () => {
  const { product, agent, admin } = await watchedServer();
  const { seq: start } = await admin.trpc.calls.inbox.query();
  const url = `${product.url()}/api/trpc/live.feed?input={"afterSeq":${start}}`;
  const open = async () =>
    (await once(get(url, { headers: { authorization: `Bearer ${admin.token}` } }), 'response'))[0];
  async function read(feed, count: number) {
    const seqs = [];
    for await (const line of createInterface(feed))
      if (line.startsWith('id: ') && seqs.push(Number(line.slice(4))) === count) break;
    feed.destroy();
    return seqs;
  }
  const [stalled, prompt] = [await open(), await open()];
  const expected = Array.from({ length: 1500 }, (_, index) => start + index + 1);
  const heard = read(prompt, expected.length);

  // 15 MB, which is more than the sockets and the feed's own buffer hold.
  await times(30, async () => {
    for (let n = 0; n < 50; n++) await agent.submit('git_status', {}, { repo: '/', intent: 'x'.repeat(10_000) });
  });
  expect(await heard).toEqual(expected);
  expect(await read(stalled, expected.length)).toEqual(expected);
});

test("an agent's flood of calls is not served ahead of another's", async () => {
  const { product, agent, admin, sh } = await watchedServer({ COUNTERSIGN_MAX_GIT_PROCESSES: '4' });
  const other = await product.addAgent('other', '--repo', product.box.repository());
  await other.submit('git_status');
  sh('echo more >>readme');
  const FLOOD = 400;
  let served = 0;
  const flood = times(FLOOD, (n) => agent.submit('git_log', { limit: n + 1 }, { wait: 60 }).then(() => served++));
  await expect.poll(() => served).toBeGreaterThan(0);

  expect((await other.submit('git_status', {}, { wait: 60 })).status).toBe('succeeded');
  expect((await admin.approve(await other.submit('git_branch', { name: 'topic' }))).status).toBe('succeeded');
  expect(served).toBeLessThan(FLOOD / 2);
  await flood;
});
