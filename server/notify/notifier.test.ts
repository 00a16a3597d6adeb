import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { freshDatabaseUrl } from '../db/testing/databases';
import { createProduct } from '../testing/product';
import { startTestServer } from '../testing/server';
import { addChannel } from './testing/channels';

test("a webhook passes the specification's own verifier, and links to a call that its link does not decide", async () => {
  const server = await startTestServer();
  const { receiver, channel, deliveries } = await addChannel(server.admin, 'webhook');
  await server.agent.submit('git_branch', { name: 'main' });
  const call = await server.agent.submit('git_branch', { name: 'topic' }, { intent: 'words of the agent' });
  await expect.poll(deliveries).toMatchObject([{ status: 'delivered', attempts: 1, outcome: 'HTTP 200' }]);

  const [{ body, headers }] = receiver.ofType('calls.pending');
  expect(new Webhook(channel.secret).verify(body, headers)).toMatchObject({
    type: 'calls.pending',
    data: { calls: [{ id: call.id, url: call.url, agent: 'builder', summary: call.plan.summary, reason: 'new' }] },
  });
  expect(() => new Webhook(channel.secret).verify(body.replace('topic', 'other'), headers)).toThrow();
  expect(body).not.toMatch(new RegExp(`${call.plan.digest}|words of the agent`));
  await fetch(call.url, { headers: { authorization: `Bearer ${server.admin.token}` } });
  expect((await server.agent.get(call)).status).toBe('pending');
});

test('a message arrives after the receiver was down and the server was killed', async () => {
  const product = createProduct({ DATABASE_URL: await freshDatabaseUrl() });
  onTestFinished(product.remove);
  await product.start();
  const admin = await product.addPerson('admin');
  const agent = await product.addAgent('builder', '--repo', product.box.repository());
  const { receiver, channel, deliveries } = await addChannel(admin, 'webhook');
  receiver.stop();
  const tried = await agent.submit('git_branch', { name: 'tried' });
  await expect.poll(deliveries).toMatchObject([{ status: 'queued', outcome: 'Could not connect (ECONNREFUSED)' }]);
  const [{ id }] = await deliveries();
  const untried = await agent.submit('git_branch', { name: 'untried' });
  await product.stop('SIGKILL');

  await receiver.startAgain();
  await product.start();
  await expect.poll(() => receiver.calls().map((call) => call.id), { timeout: 60_000 }).toEqual([tried.id, untried.id]);
  expect(receiver.ofType('calls.pending')[0].headers['webhook-id']).toBe(id);
  for (const { body, headers } of receiver.requests) new Webhook(channel.secret).verify(body, headers);
  expect(product.output()).not.toMatch(/the-secret-part|whsec_/);
});

test('a call is announced again when its plan changes, and when it needs a second person', async () => {
  const server = await startTestServer();
  await server.admin.ok('POST', '/rules', { effect: 'ask', approvals: 2 });
  const { receiver } = await addChannel(server.admin, 'webhook');
  const reasons = () => receiver.calls().map(({ reason }) => reason);
  const call = await server.agent.submit('git_branch', { name: 'topic' });
  await expect.poll(reasons).toEqual(['new']);
  await server.admin.approve(call);
  await expect.poll(reasons).toEqual(['new', 'needs-another-approval']);
  server.git('commit -q --allow-empty -m moved');
  await (await server.addPerson('operator')).approve(call);
  await expect.poll(reasons).toEqual(['new', 'needs-another-approval', 'plan-changed']);
});

test('a burst becomes one Slack message and a few webhooks that name every call once', async () => {
  const { admin, agent } = await startTestServer();
  const [slack, webhook] = [await addChannel(admin, 'slack'), await addChannel(admin, 'webhook')];
  const turn = (enabled: boolean) =>
    Promise.all([slack, webhook].map(({ channel }) => admin.ok('PUT', `/channels/${channel.id}`, { enabled })));
  await turn(false);
  const [decided, ...calls] = await Promise.all(
    Array.from({ length: 31 }, (_, index) => agent.submit('git_branch', { name: `topic-${index}` })),
  );
  await admin.approve(decided);
  await turn(true);

  await expect
    .poll(() =>
      webhook.receiver
        .calls()
        .map(({ id }) => id)
        .sort(),
    )
    .toEqual(calls.map(({ id }) => id).sort());
  expect(webhook.receiver.ofType('calls.pending')).toHaveLength(2);
  await expect.poll(slack.deliveries).toMatchObject([{ status: 'delivered', summary: '30 calls need a decision' }]);
  expect(slack.receiver.requests[0].body).toContain('and 25 more');
});

test('a receiver that never answers holds up no call, no other channel and no shutdown', async () => {
  const server = await startTestServer();
  const [silent, other] = [await addChannel(server.admin, 'slack'), await addChannel(server.admin, 'webhook')];
  silent.receiver.answer = () => {};
  await server.agent.submit('git_branch', { name: 'first' });
  await expect.poll(() => silent.receiver.requests).toHaveLength(1);

  const call = await server.agent.submit('git_branch', { name: 'second' });
  await expect.poll(other.receiver.calls).toHaveLength(2);
  expect((await server.admin.approve(call)).status).toBe('succeeded');
  expect(await silent.deliveries()).toMatchObject([{ status: 'sending', attempts: 1 }]);
  await server.restart();
  expect(await silent.deliveries()).toMatchObject([{ outcome: 'The server was stopped' }]);
});

test('a checkpoint that a webhook received verifies the log', async () => {
  const product = createProduct({ DATABASE_URL: await freshDatabaseUrl() });
  onTestFinished(product.remove);
  await product.start();
  const { receiver } = await addChannel(await product.addPerson('admin'), 'webhook');
  await expect.poll(() => receiver.ofType('audit.checkpoint')).toHaveLength(1);

  const file = path.join(product.box.root, 'received.json');
  const [{ body, json }] = receiver.requests;
  const verify = async (text: string) => {
    writeFileSync(file, text);
    return (await product.run(['audit', 'verify', '--checkpoint', file])).code;
  };
  expect(await verify(body)).toBe(0);
  expect(await verify(body.replace(json.data.head, '0'.repeat(64)))).toBe(1);
});
