import { expect, test } from 'vitest';
import { spyOnGit } from '../testing/git-spy';
import { createSandbox } from '../testing/sandbox';
import { startTestServer } from '../testing/server';

async function startSpiedServer(settings = {}) {
  const box = createSandbox();
  const startsOf = spyOnGit(box);
  const server = await startTestServer(settings, box);
  server.git('branch side v1');
  return { ...server, switches: () => startsOf('switch') };
}

/** Makes the database itself refuse events of one type, until the returned function is called. */
async function refuseEvents({ log }: any, type: string) {
  const { client, dialect } = log.database;
  const [refuse, accept] =
    dialect === 'sqlite'
      ? [
          `CREATE TRIGGER refuse BEFORE INSERT ON events WHEN NEW.type = '${type}' BEGIN SELECT RAISE(ABORT, 'refused'); END`,
          'DROP TRIGGER refuse',
        ]
      : [
          `ALTER TABLE events ADD CONSTRAINT refuse CHECK (type <> '${type}') NOT VALID`,
          'ALTER TABLE events DROP CONSTRAINT refuse',
        ];
  await client.$executeRawUnsafe(refuse);
  return () => client.$executeRawUnsafe(accept);
}

test.each([
  ['approvals', () => true],
  ['approvals and denials', (index: number) => index % 2 === 0],
  ['denials and approvals', (index: number) => index % 2 === 1],
])('20 racing %s leave one winner and at most one run', async (_name, approves) => {
  const { admin, agent, switches } = await startSpiedServer();
  const call = await agent.submit('git_checkout', { ref: 'side' });
  const replies = await Promise.all(
    Array.from({ length: 20 }, (_, index) =>
      approves(index)
        ? admin.request('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest })
        : admin.request('POST', `/calls/${call.id}/deny`, {}),
    ),
  );
  const losers = replies.filter(({ status }) => status !== 200);
  expect(losers.map(({ body }) => body.error.code)).toEqual(Array(19).fill('already-decided'));
  const { status, decisions } = await agent.get(call, 60);
  expect(decisions).toHaveLength(1);
  expect([status, switches()]).toEqual(decisions[0].verdict === 'approve' ? ['succeeded', 1] : ['denied', 0]);
});

test.each(['call.submitted', 'call.running'])(
  'an allowed call does not start git when %s cannot be written',
  async (type) => {
    const { admin, agent, services, switches } = await startSpiedServer();
    await admin.ok('POST', '/rules', { effect: 'allow' });
    await refuseEvents(services, type);
    expect((await agent.request('POST', '/calls', { tool: 'git_checkout', params: { ref: 'side' } })).status).toBe(503);
    expect(switches()).toBe(0);
    expect((await admin.ok('GET', '/calls')).items).toEqual([]);
  },
);

test.each([
  ['call.approved', 'pending'],
  ['call.running', 'approved'],
])('git does not start while %s cannot be written', async (type, status) => {
  const { admin, agent, services, switches } = await startSpiedServer();
  const call = await agent.submit('git_checkout', { ref: 'side' });
  const mend = await refuseEvents(services, type);
  const approve = () => admin.request('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest });
  await approve();
  expect([(await agent.get(call)).status, switches()]).toEqual([status, 0]);
  await mend();
  await approve();
  expect([(await agent.get(call, 60)).status, switches()]).toEqual(['succeeded', 1]);
});

test('an outcome that cannot be written yet is kept, and git does not run again', async () => {
  const { admin, agent, services, switches } = await startSpiedServer();
  const call = await agent.submit('git_checkout', { ref: 'side' });
  const mend = await refuseEvents(services, 'call.succeeded');
  await admin.ok('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest });
  await expect.poll(switches).toBe(1);
  await mend();
  expect([(await agent.get(call, 60)).status, switches()]).toEqual(['succeeded', 1]);
});

test('one Idempotency-Key makes one call, and is refused with another body', async () => {
  const { admin, agent, addAgent, repo } = await startTestServer();
  const send = (name: string, as = agent) =>
    as.request('POST', '/calls', { tool: 'git_branch', params: { name }, repo }, { 'Idempotency-Key': 'k' });
  const replies = await Promise.all(Array.from({ length: 10 }, () => send('n')));
  const call = replies[0].body;
  expect(replies.map(({ body }) => body.id)).toEqual(Array(10).fill(call.id));
  await admin.approve(call);
  expect((await send('n')).body).toMatchObject({ id: call.id, status: 'succeeded' });
  expect(await send('other')).toMatchObject({ status: 409, body: { error: { code: 'idempotency-conflict' } } });
  expect((await send('other', await addAgent({ name: 'second' }))).body.status).toBe('pending');
});

test('without a key, a call identical to an unfinished one is that one', async () => {
  const { agent, box, repo } = await startTestServer();
  box.sh('mkdir sub', repo);
  const calls = await Promise.all([
    agent.submit('git_branch', { name: 'n' }),
    agent.submit('git_branch', { name: 'n', from: null }, { intent: 'again' }),
    agent.submit('git_branch', { name: 'n' }, { repo: `${repo}/sub` }),
  ]);
  expect(new Set(calls.map(({ id }) => id)).size).toBe(1);
});

test('writes to one repository never overlap', async () => {
  const { admin, agent, services } = await startTestServer();
  const calls = await Promise.all(
    Array.from({ length: 8 }, (_, index) => agent.submit('git_branch', { name: `b${index}` })),
  );
  await Promise.all(calls.map(admin.approve));
  const events = await services.log.queries.auditEvent.findMany({
    where: { type: { in: ['call.running', 'call.succeeded'] } },
    orderBy: { seq: 'asc' },
  });
  expect(events.map(({ type }) => type)).toEqual(calls.flatMap(() => ['call.running', 'call.succeeded']));
});

test('a key that joined an unfinished call still stands for it once that has finished', async () => {
  const { agent, admin, restart } = await startTestServer();
  const first = await agent.submit('git_branch', { name: 'n' });
  const joining = { idempotencyKey: 'second', joinUnfinished: true };
  expect((await agent.submit('git_branch', { name: 'n' }, joining)).id).toBe(first.id);
  await admin.approve(first);
  await restart();
  expect(await agent.submit('git_branch', { name: 'n' }, joining)).toMatchObject({ id: first.id, status: 'succeeded' });
  const other = await agent.request('POST', '/calls', { tool: 'git_branch', params: { name: 'm' }, ...joining });
  expect(other.body.error.code).toBe('idempotency-conflict');
});
