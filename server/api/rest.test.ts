import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { startTestServer } from '../testing/server';

test('a bad request is refused with its cause and leaves no call', async () => {
  const { admin, agent } = await startTestServer();
  const cases: [body: unknown, status: number, code: string, says: string][] = [
    ['{"tool": ', 400, 'invalid-params', 'not valid JSON'],
    ['[]', 400, 'invalid-params', 'JSON object'],
    [{}, 400, 'invalid-params', 'tool'],
    [{ tool: 'git_rebase', params: {} }, 400, 'unknown-tool', 'git_branch'],
    [{ tool: 'undo', params: { callId: 'x' } }, 400, 'unknown-tool', 'undo'],
    [{ tool: 'constructor' }, 400, 'unknown-tool', 'constructor'],
    [{ tool: 'git_branch', params: { name: 'n', force: true } }, 400, 'invalid-params', 'force'],
    [{ tool: 'git_branch', params: { name: 7 } }, 400, 'invalid-params', 'name'],
    [{ tool: 'git_branch', params: { name: 'a\ud800' } }, 400, 'invalid-params', 'Unicode'],
    [{ tool: 'git_status', rpeo: '/x' }, 400, 'invalid-params', 'rpeo'],
    [{ tool: 'git_status', wait: 61 }, 400, 'invalid-params', 'wait'],
    [{ tool: 'git_status', intent: 'x'.repeat(2 ** 20) }, 413, 'too-large', 'max-body-bytes'],
  ];
  for (const [body, status, code, says] of cases) {
    expect(await agent.request('POST', '/calls', body)).toMatchObject({
      status,
      body: { error: { code, message: expect.stringContaining(says) } },
    });
  }
  expect((await admin.ok('GET', '/calls')).items).toEqual([]);
});

test('a body saved with a byte order mark and CRLF is read like a clean one', async () => {
  const { agent } = await startTestServer();
  expect((await agent.ok('POST', '/calls', '\uFEFF{\r\n"tool": "git_status"\r\n}\r\n')).status).toBe('succeeded');
});

test('unknown routes, methods and calls are told apart', async () => {
  const { admin } = await startTestServer();
  expect((await admin.request('GET', '/nothing')).status).toBe(404);
  expect((await admin.request('GET', '/calls/%E0%A4%A')).status).toBe(404);
  const wrongMethod = await admin.request('DELETE', '/calls');
  expect([wrongMethod.status, wrongMethod.headers.get('allow')]).toEqual([405, 'POST, GET']);
});

test('tRPC takes the same body and gives the same codes', async () => {
  const { admin, agent } = await startTestServer();
  const call = await agent.trpc.calls.submit.mutate({ tool: 'git_branch', params: { name: 'n' } });
  const approval = { id: call.id, digest: call.plan!.digest };
  await expect(agent.trpc.calls.approve.mutate(approval)).rejects.toMatchObject({
    data: { httpStatus: 403, refusal: 'forbidden' },
  });
  expect((await admin.settled(await admin.trpc.calls.approve.mutate(approval))).status).toBe('succeeded');
  await expect(admin.trpc.calls.approve.mutate(approval)).rejects.toMatchObject({
    data: { httpStatus: 409, refusal: 'already-decided' },
  });
});

test('text that no column could hold is kept as it was sent', async () => {
  const { admin, agent } = await startTestServer();
  const intent = 'nul \0 and \u202e override';
  expect((await admin.get(await agent.submit('git_branch', { name: 'n' }, { intent }))).intent).toBe(intent);
});

test('a request that is held open cannot outlast its token', async () => {
  const { admin, agent, url } = await startTestServer();
  const held = request(`${url}/api/v1/calls`, { method: 'POST', headers: { authorization: `Bearer ${agent.token}` } });
  await new Promise((sent) => held.write('{"tool":', sent));
  await admin.trpc.agents.revoke.mutate({ name: 'builder' });
  held.end('"git_rebase"}');
  const [reply] = await once(held, 'response');
  expect(reply.resume().statusCode).toBe(401);
});
