import { setTimeout as sleep } from 'node:timers/promises';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { describe, expect, test } from 'vitest';
import { sharedGate } from '../../cli/testing/gate';
import { tools } from '../../tools/registry';
import { mcpClient } from './testing/clients';

const WAIT = { COUNTERSIGN_MCP_WAIT_SECONDS: '1.5' };
const gate = sharedGate(WAIT);

/** As a model does: waits again for as long as the answer is "pending". */
async function outcome(call: any, first: any) {
  let answer = await first;
  while (answer.structuredContent.status === 'pending')
    answer = await call('wait_for_call', { id: answer.structuredContent.id });
  return answer;
}

describe.each([
  ['2025', 'http'],
  ['2025', 'stdio'],
  ['2026', 'http'],
  ['2026', 'stdio'],
] as const)('a %s client over %s', (generation, wire) => {
  async function connected() {
    const agent = await gate.newAgent();
    return { agent, ...(await mcpClient(generation, wire, { ...agent, env: WAIT })) };
  }

  test('lists the tools, reads at once, and gets errors with their codes', async () => {
    const { tools: listed, call } = await connected();
    expect(listed.map(({ name }) => name)).toEqual([...Object.keys(tools), 'wait_for_call', 'cancel_call']);
    expect(Buffer.byteLength(JSON.stringify(listed))).toBeLessThan(36_000);
    expect(listed.filter(({ description, outputSchema }) => !description || !outputSchema)).toEqual([]);
    const hints = Object.fromEntries(listed.map(({ name, annotations }) => [name, annotations]));
    expect(hints.git_log).toMatchObject({ readOnlyHint: true, destructiveHint: false });
    expect(hints.git_reset).toMatchObject({ readOnlyHint: false, destructiveHint: true });

    const log = await call('git_log', { limit: 1, path: '', ref: null, repo: '', intent: null });
    expect(log.structuredContent.commits).toMatchObject([{ message: 'second' }]);
    expect(JSON.parse(log.content[0].text)).toEqual(log.structuredContent);
    for (const [name, args, code] of [
      ['git_log', { limt: 1 }, 'invalid-params'],
      ['git_log', { repo: 7 }, 'invalid-params'],
      ['git_rebase', {}, 'unknown-tool'],
      ['git_checkout', { ref: 'nowhere' }, 'ref-not-found'],
      ['git_status', { repo: gate.product.box.home }, 'outside-workspace'],
      ['wait_for_call', {}, 'invalid-params'],
      ['wait_for_call', { id: 'none' }, 'not-found'],
    ] as const) {
      expect(await call(name, args)).toMatchObject({ isError: true, structuredContent: { error: { code } } });
    }
  });

  test('gets an approval that comes after the first reply, and a restart', async () => {
    const { agent, call } = await connected();
    const first = await call('git_branch', { name: 'late', intent: 'a reason' });
    const pending = await agent.pending();
    expect(first.isError).toBeFalsy();
    expect(first.structuredContent).toMatchObject({ status: 'pending', id: pending.id, url: pending.url });
    expect(pending).toMatchObject({ intent: 'a reason', params: { name: 'late' }, repo: agent.repo });

    const waiting = call('git_branch', { name: 'late' }).catch(() => 'cut off');
    await sleep(700);
    await gate.product.stop(generation === '2025' ? 'SIGKILL' : 'SIGTERM');
    await gate.product.start();
    if (wire === 'stdio') expect((await waiting).structuredContent).toMatchObject({ id: pending.id });
    await waiting;
    const again = outcome(call, call('wait_for_call', { id: pending.id }));
    await gate.approve(pending);
    expect((await again).structuredContent).toMatchObject({ name: 'late' });
    expect(await agent.calls()).toMatchObject([{ status: 'succeeded' }]);
  });

  test('that timed out and asks again gets the same call, though it has finished', async () => {
    const { agent, call } = await connected();
    await expect(call('git_branch', { name: 'once' }, { timeout: 700 })).rejects.toThrow(/timed out/i);
    await sleep(100);
    await gate.approve(await agent.pending());
    const retry = await call('git_branch', { name: 'once', intent: 'worded anew' });
    expect(retry.structuredContent).toMatchObject({ name: 'once' });
    expect(retry.content[1].text).toContain('Nothing ran again');
    expect(await agent.calls()).toHaveLength(1);
    const third = await call('git_branch', { name: 'once' });
    expect(third.structuredContent.error.code).toBe('branch-already-exists');
  });

  test('hears progress, is told why it was denied, and can withdraw a call', async () => {
    const { agent, call } = await connected();
    const heard: any[] = [];
    const denied = outcome(call, call('git_branch', { name: 'no' }, { onprogress: (step: any) => heard.push(step) }));
    const pending = await agent.pending();
    await expect.poll(() => heard).toContainEqual({ progress: 1, message: expect.stringContaining(pending.url) });
    await gate.deny(pending, 'Use a fix/ prefix');
    expect((await denied).isError).toBe(true);
    expect((await denied).content[0].text).toMatch(/denied.*Use a fix\/ prefix/);

    const { id } = await agent.api.submit('git_branch', { name: 'unwanted' });
    expect((await call('cancel_call', { id })).structuredContent).toEqual({ id, status: 'cancelled' });
    expect((await call('wait_for_call', { id })).structuredContent.error.code).toBe('cancelled');
  });
});

test.each(['http', 'stdio'] as const)('a client that declares tasks gets one over %s', async (wire) => {
  const agent = await gate.newAgent();
  const tasks = new TasksClientExtension();
  await mcpClient('2026', wire, agent, [tasks]);
  const start = (name: string): Promise<any> => tasks.callTool({ name: 'git_branch', arguments: { name } });
  const { task } = await start('tasked');
  const pending = await agent.pending();
  expect(task).toMatchObject({ taskId: pending.id, status: 'working' });
  await gate.approve(pending);
  expect(await tasks.waitFor(task.taskId)).toMatchObject({ result: { structuredContent: { name: 'tasked' } } });

  const { taskId } = (await start('dropped')).task;
  await tasks.cancel(taskId);
  expect((await tasks.get(taskId)).status).toBe('cancelled');
  const others = await (await gate.newAgent()).api.submit('git_branch', { name: 'x' });
  await expect(tasks.get(others.id)).rejects.toThrow('Task not found');
});

test('the bridge answers within its wait while the server is down, and says what to do', async () => {
  const agent = await gate.newAgent();
  const { call } = await mcpClient('2025', 'stdio', { ...agent, env: WAIT });
  const waiting = call('git_branch', { name: 'x' }, { onprogress() {} });
  const { id } = await agent.pending();
  await sleep(200);
  await gate.product.stop('SIGKILL');
  try {
    expect((await waiting).structuredContent).toMatchObject({ status: 'pending', id });
    expect((await call('git_status')).content[0].text).toMatch(/unreachable.*countersign serve/);
  } finally {
    await gate.product.start();
  }
});

test('an agent in a container gives and gets its own paths, and cannot leave them', async () => {
  const agent = await gate.newAgent((repo) => ({ maps: [{ agentPath: '/box', serverPath: repo }] }));
  await agent.allowAll();
  const { call } = await mcpClient('2025', 'stdio', { ...agent, args: ['--repo', '/box'] });
  expect((await call('git_log')).structuredContent.commits).toHaveLength(2);
  const cloned = await call('git_clone', { url: 'file:///box', path: '/box/copy' });
  expect(cloned.structuredContent).toMatchObject({ url: 'file:///box', path: '/box/copy' });
  expect(agent.sh('git -C copy log -1 --format=%s')).toBe('second');
  const taken = await call('git_clone', { url: 'file:///box', path: '/box/copy' });
  expect(JSON.stringify([cloned, taken])).not.toContain(agent.repo);
  const outside = await call('git_status', { repo: (await gate.newAgent()).repo });
  expect(outside.structuredContent.error.code).toBe('outside-workspace');
});

test('the endpoint answers JSON, to agents alone, and within the body limit', async () => {
  const { url, token } = await gate.newAgent();
  const post = (body: unknown, bearer = token) =>
    fetch(`${url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${bearer}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  const status = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'git_status' } };
  expect(await (await post(status)).json()).toMatchObject({ id: 1, result: { structuredContent: { staged: [] } } });
  expect(await (await post([status, { ...status, id: 2 }])).text()).toMatch(/staged.*\n[\s\S]*staged/);
  expect((await (await post({ ...status, method: 'nothing' })).json()).error.code).toBe(-32601);
  expect((await post(status, 'wrong')).status).toBe(401);
  expect((await post(status, gate.admin().token)).status).toBe(403);
  for (const body of ['{', '', 'null', '{}']) expect((await post(body)).status).toBe(400);
  expect((await post({ ...status, pad: 'x'.repeat(1 << 20) })).status).toBe(413);
});
