import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { BIN } from '../testing/product';
import { sharedGate } from './testing/gate';

const gate = sharedGate();

async function call(agent: any, args: string[], options = {}) {
  const { code, stdout, stderr } = await gate.product.run(['call', ...args], { ...agent, ...options });
  return { code, stderr, json: JSON.parse(stdout) };
}

test('exit codes tell success, failure and denial apart, with JSON on stdout', async () => {
  const agent = await gate.newAgent(() => ({}));
  agent.sh('mkdir sub');
  const read = await call(agent, ['git_log', '-'], { cwd: `${agent.repo}/sub`, input: '\uFEFF{"limit":1}\r\n' });
  expect(read).toMatchObject({ code: 0, json: { repo: agent.repo, result: { commits: [{ message: 'second' }] } } });

  const approved = call(agent, ['git_branch', '{"name":"yes"}', '--intent', 'why']);
  const { url } = await gate.approve(await agent.pending());
  expect(await approved).toMatchObject({ code: 0, json: { intent: 'why', result: { name: 'yes' } } });
  expect((await approved).stderr).toContain(url);

  const denied = call(agent, ['git_branch', '{"name":"no"}']);
  await gate.deny(await agent.pending(), 'Not now');
  expect(await denied).toMatchObject({ code: 2, json: { error: { code: 'denied' } } });

  for (const [args, code, env] of [
    [['git_branch', '{"name":"yes"}'], 'branch-already-exists'],
    [['git_branch', '{name'], 'invalid-params'],
    [['git_branch', '[]'], 'invalid-params'],
    [['git_nothing'], 'unknown-tool'],
    [['git_status'], 'unauthenticated', { COUNTERSIGN_TOKEN: 'wrong' }],
    [['git_status'], 'unauthenticated', { COUNTERSIGN_TOKEN: '' }],
  ] as any) {
    const answer = await call(agent, args, { env: { ...agent.env, ...env } });
    expect(answer).toMatchObject({ code: 1, json: { error: { code } } });
  }
});

test('a command that is run again joins its pending call, and Ctrl-C withdraws it', async () => {
  const agent = await gate.newAgent();
  const args = ['git_branch', '{"name":"x"}'];
  const first = await call(agent, [...args, '--wait', '0']);
  expect(first).toMatchObject({ code: 4, json: { status: 'pending' } });

  const second = spawn(process.execPath, [BIN, 'call', ...args], { cwd: agent.cwd, env: agent.env });
  await once(second.stderr, 'data');
  second.kill('SIGINT');
  expect(await once(second, 'exit')).toEqual([3, null]);
  expect(await agent.calls()).toMatchObject([{ id: first.json.id, status: 'cancelled' }]);
  expect((await call(agent, ['wait_for_call', JSON.stringify({ id: first.json.id })])).code).toBe(3);
});

test('--run-hooks runs the hooks before anything is submitted', async () => {
  const agent = await gate.newAgent();
  agent.sh(`printf '#!/bin/sh\\necho lint failed; exit 1' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`);
  const { json } = await call(agent, ['git_commit', '{"message":"m"}', '--run-hooks']);
  expect(json.error).toEqual({ code: 'hook-failed', message: expect.stringContaining('lint failed') });
  expect(await agent.calls()).toEqual([]);
});
