import path from 'node:path';
import { expect, test } from 'vitest';
import { startTestServer } from '../testing/server';

test('three bare calls clone, branch and check out once each is approved', async () => {
  const { admin, addAgent, repo, box } = await startTestServer();
  const agent = await addAgent({ name: 'newcomer' });
  const copy = path.join(box.workspace, 'copy');
  for (const [tool, params] of [
    ['git_clone', { url: `file://${repo}`, path: copy }],
    ['git_branch', { name: 'feature/my-feature' }],
    ['git_checkout', { ref: 'feature/my-feature' }],
  ] as const) {
    const call = await agent.submit(tool, params);
    expect(call).toMatchObject({ status: 'pending', repo: copy, risk: 'medium', result: null, error: null });
    const waiting = agent.get(call, 60);
    await admin.approve(call);
    expect(await waiting).toMatchObject({
      status: 'succeeded',
      result: params,
      decisions: [{ by: 'admin@example.com', via: 'token' }],
    });
  }
  expect(box.sh('git branch --show-current', copy)).toBe('feature/my-feature');
});

test('a denial runs nothing and gives the agent the reason', async () => {
  const { admin, agent, git } = await startTestServer();
  const call = await agent.submit('git_branch', { name: 'n' });
  const waiting = agent.get(call, 60);
  await admin.ok('POST', `/calls/${call.id}/deny`, { reason: 'Use the ticket number' });
  expect(await waiting).toMatchObject({
    status: 'denied',
    error: { code: 'denied', message: expect.stringContaining('Use the ticket number') },
  });
  expect(git('branch --list n')).toBe('');

  const again = await agent.submit('git_branch', { name: 'n' });
  expect((await admin.trpc.calls.detail.query({ id: again.id })).deniedBefore).toMatchObject({ id: call.id });
});

test('a call that cannot work fails at once', async () => {
  const { agent, addAgent, box } = await startTestServer();
  const codeOf = async (call: Promise<any>) => (await call).error.code;
  expect(await codeOf(agent.submit('git_checkout', { ref: 'nope' }))).toBe('ref-not-found');
  expect(await codeOf(agent.submit('git_status', {}, { repo: box.home }))).toBe('outside-workspace');
  expect(await codeOf(agent.submit('git_status', {}, { repo: box.workspace }))).toBe('not-a-repository');
  expect(await codeOf((await addAgent({ name: 'homeless' })).submit('git_status'))).toBe('repo-required');
});

test('an approval of another digest is refused', async () => {
  const { admin, agent } = await startTestServer();
  const call = await agent.submit('git_branch', { name: 'n' });
  const reply = await admin.request('POST', `/calls/${call.id}/approve`, { digest: 'f'.repeat(64) });
  expect(reply).toMatchObject({ status: 409, body: { error: { code: 'plan-changed' } } });
  expect(await agent.get(call)).toMatchObject({ status: 'pending', decisions: [] });
});

test('when the facts change, the same call returns to a person with its approval void', async () => {
  const { admin, agent, git } = await startTestServer();
  const call = await agent.submit('git_branch', { name: 'n' });
  git('commit -q --allow-empty -m later');
  const changed = await admin.approve(call);
  expect(changed).toMatchObject({
    id: call.id,
    status: 'pending',
    previousPlan: call.plan,
    decisions: [{ void: true }],
  });
  expect(git('branch --list n')).toBe('');
  expect((await admin.approve(changed)).status).toBe('succeeded');
  expect(git('rev-parse n')).toBe(git('rev-parse HEAD'));
});

test('an undecided call expires, and the agent may ask again', async () => {
  const { admin, agent } = await startTestServer({ pendingTimeoutSeconds: 0.2 });
  const call = await agent.submit('git_branch', { name: 'n' });
  expect(await agent.get(call, 60)).toMatchObject({ status: 'expired', error: { code: 'expired' } });
  expect((await admin.request('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest })).status).toBe(409);
  expect((await agent.submit('git_branch', { name: 'n' })).id).not.toBe(call.id);
});

test('an agent reads and cancels its own calls only', async () => {
  const { agent, addAgent } = await startTestServer();
  const other = await addAgent({ name: 'other' });
  const call = await agent.submit('git_branch', { name: 'n' });
  expect((await other.request('GET', `/calls/${call.id}`)).status).toBe(404);
  expect((await other.request('POST', `/calls/${call.id}/cancel`, {})).status).toBe(404);
  expect((await other.ok('GET', '/calls')).items).toEqual([]);
  expect((await other.ok('GET', '/calls?agent=builder')).items).toEqual([]);
  expect((await agent.ok('POST', `/calls/${call.id}/cancel`, {})).status).toBe('cancelled');
});

test('revoking an agent ends its token and its unfinished calls', async () => {
  const { admin, agent } = await startTestServer();
  const call = await agent.submit('git_branch', { name: 'n' });
  await admin.trpc.agents.revoke.mutate({ name: 'builder' });
  expect((await agent.request('GET', `/calls/${call.id}`)).status).toBe(401);
  expect((await admin.get(call)).status).toBe('cancelled');
});

test('what a read returned is in the first reply alone', async () => {
  const { admin, agent, box, repo, services } = await startTestServer();
  box.sh('echo only-in-the-reply >>readme', repo);
  const call = await agent.submit('git_diff');
  expect(call).toMatchObject({
    status: 'succeeded',
    risk: 'low',
    result: { diff: expect.stringContaining('only-in-the-reply') },
  });
  expect((await agent.get(call)).result).toBeNull();
  expect((await admin.trpc.calls.detail.query({ id: call.id })).returned?.bytes).toBe(
    JSON.stringify(call.result).length,
  );
  const { queries } = services.log;
  expect(JSON.stringify([await queries.call.findMany(), await queries.auditEvent.findMany()])).not.toContain(
    'only-in-the-reply',
  );
});

test('a pending call survives a restart', async () => {
  const { admin, agent, restart } = await startTestServer();
  const call = await agent.submit('git_branch', { name: 'n' });
  await restart();
  expect((await agent.submit('git_branch', { name: 'n' })).id).toBe(call.id);
  expect((await admin.approve(call)).status).toBe('succeeded');
});

test('an undo is a call of its own, approved by the request for it', async () => {
  const { admin, agent, git } = await startTestServer();
  const call = await admin.approve(await agent.submit('git_branch', { name: 'n' }));
  await admin.trpc.agents.revoke.mutate({ name: 'builder' });
  const { digest } = await admin.ok('GET', `/calls/${call.id}/undo`);
  expect((await admin.request('POST', `/calls/${call.id}/undo`, { digest: 'stale' })).body.error.code).toBe(
    'plan-changed',
  );
  const undo = await admin.settled(await admin.ok('POST', `/calls/${call.id}/undo`, { digest }));
  expect(undo).toMatchObject({
    status: 'succeeded',
    undoOf: call.id,
    decisions: [{ by: 'admin@example.com', digest }],
  });
  expect(git('branch --list n')).toBe('');
  expect((await admin.trpc.calls.detail.query({ id: call.id })).undoneBy).toBe(undo.id);
});

test('a config key that an admin trusts passes the guard until its value changes', async () => {
  const { admin, agent, git } = await startTestServer();
  git('config filter.tidy.clean cat');
  const refused = await agent.submit('git_status');
  expect(refused.error).toMatchObject({ code: 'unsafe-repo', key: 'filter.tidy.clean' });
  await admin.trpc.repositories.trust.mutate({ callId: refused.id });
  expect((await agent.submit('git_status')).status).toBe('succeeded');
  git('config filter.tidy.clean tac');
  expect((await agent.submit('git_status')).error.code).toBe('unsafe-repo');
});
