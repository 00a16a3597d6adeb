import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { signingKeyFile } from '../audit/signing-key';
import { eventsOf } from '../auth/testing/browser';
import { startTestServer } from '../testing/server';
import { afterAttempt, attempt } from './deliveries';
import { KEPT_PER_TYPE, queuePendingCalls, queueTest } from './outbox';
import { addChannel } from './testing/channels';
import { startReceiver } from './testing/receiver';

const delayAfter = (attempts: number, status?: number, retryAfterMs?: number) =>
  afterAttempt(
    { type: 'calls.pending', attempts },
    { outcome: '', status, retryAfterMs },
    new Date(0),
  ).nextAttemptAt?.getTime();

test('waits double up to five minutes, and end after about a day', () => {
  const delays = Array.from({ length: 400 }, (_, index) => delayAfter(index + 1, 503));
  const made = delays.slice(0, delays.indexOf(undefined)) as number[];
  for (const [index, seconds] of [2, 4, 8, 16, 32, 64, 128, 256, 300, 300].entries()) {
    expect(Math.abs(made[index] / 1000 / seconds - 1)).toBeLessThanOrEqual(0.1);
  }
  expect(made.reduce((sum, delay) => sum + delay) / 3_600_000).toBeCloseTo(24.4, 0);
  expect([delayAfter(1, 429, 90_000), delayAfter(1, 429, Infinity), delayAfter(5, 400)]).toEqual([
    90_000,
    3_600_000,
    undefined,
  ]);
});

test('Retry-After is honoured, and an admin can send the same message sooner', async () => {
  const { admin, agent } = await startTestServer();
  const { receiver, deliveries } = await addChannel(admin, 'slack');
  receiver.answer = (response) => response.writeHead(429, { 'retry-after': '1800' }).end();
  await agent.submit('git_branch', { name: 'topic' });
  await expect.poll(deliveries).toMatchObject([{ status: 'queued', outcome: 'HTTP 429' }]);
  const [{ id, attemptedAt, nextAttemptAt }] = await deliveries();
  expect(Date.parse(nextAttemptAt) - Date.parse(attemptedAt)).toBeGreaterThanOrEqual(1_800_000);

  receiver.answer = (response) => response.end();
  const retry = () => admin.ok('POST', `/deliveries/${id}/retry`);
  await retry();
  expect(await retry()).toMatchObject({ status: 'delivered', attempts: 2, nextAttemptAt: null });
  expect(receiver.requests.map(({ body }) => body)).toEqual(Array(2).fill(receiver.requests[0].body));
});

test('a redirect is not followed, and 410 turns the channel off', async () => {
  const server = await startTestServer();
  const { receiver, test } = await addChannel(server.admin, 'slack');
  const elsewhere = await startReceiver();
  onTestFinished(elsewhere.stop);
  receiver.answer = (response) => response.writeHead(307, { location: elsewhere.url }).end();
  expect(await test()).toMatchObject({ status: 'failed', outcome: 'HTTP 307 (redirects are not followed)' });
  expect(elsewhere.requests).toEqual([]);

  receiver.answer = (response) => response.writeHead(410).end();
  await test();
  expect((await server.admin.ok('GET', '/channels')).items).toMatchObject([{ enabled: false }]);
  expect(await eventsOf(server, 'channel.disabled')).toMatchObject([{ actor: { kind: 'system' } }]);
});

test('the URL and the secret are in no table and no later answer, and are no use without the key', async () => {
  const server = await startTestServer();
  const { receiver, channel, deliveries, test } = await addChannel(server.admin, 'webhook');
  receiver.answer = (response) => response.writeHead(404).end(`Cannot POST ${receiver.url}`);
  await test();
  const { queries } = server.services.log;
  const [row] = await queries.channel.findMany();
  const visible = JSON.stringify([
    row,
    atob(row.sealed),
    await queries.delivery.findMany(),
    await eventsOf(server),
    await server.admin.ok('GET', '/channels'),
    await deliveries('channel.test'),
  ]);
  for (const secret of ['the-secret-part', channel.secret.slice(6, 30)]) expect(visible).not.toContain(secret);

  rmSync(signingKeyFile(server.settings));
  expect((await test()).outcome).toMatch(/signing key is not the one/);
  await server.admin.ok('DELETE', `/channels/${channel.id}`);
  expect(await queries.delivery.count()).toBe(0);
});

test('a URL that cannot be posted to is refused without being repeated', async () => {
  const { admin } = await startTestServer();
  for (const url of [
    'hunter2',
    'file:///hunter2',
    'https://user:hunter2@example.com/',
    'https:///user:hunter2@example.com',
  ]) {
    const { status, text } = await admin.request('POST', '/channels', { kind: 'slack', name: 'bad', url });
    expect(status, url).toBe(400);
    expect(text).not.toContain('hunter2');
  }
});

test('racing senders queue and send a message once, and the log keeps only the latest', async () => {
  const { admin, agent, services } = await startTestServer();
  const { receiver, channel, deliveries } = await addChannel(admin, 'slack');
  const { queries } = services.log;
  await admin.ok('PUT', `/channels/${channel.id}`, { enabled: false });
  await agent.submit('git_branch', { name: 'topic' });
  const [row] = await queries.channel.findMany();
  await Promise.all([1, 2, 3].map(() => queuePendingCalls(services, row)));
  const queued = await queries.delivery.findMany();
  expect(queued).toHaveLength(1);
  await Promise.all([1, 2, 3].map(() => attempt(services, queued[0])));
  expect(receiver.requests).toHaveLength(1);

  await Promise.all(Array.from({ length: KEPT_PER_TYPE + 5 }, () => queueTest(services, channel.id)));
  expect(await deliveries('channel.test')).toHaveLength(KEPT_PER_TYPE);
  expect(await deliveries()).toHaveLength(1);
});
