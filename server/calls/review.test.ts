import { expect, test } from 'vitest';
import { startTestServer } from '../testing/server';

test('the inbox stays small however large the parameters are, also after a restart', async () => {
  const { agent, admin, box, repo, restart } = await startTestServer();
  box.sh('echo more >>readme; git add readme', repo);
  const ids = [];
  for (const letter of 'abc') ids.push((await agent.submit('git_commit', { message: letter.repeat(900_000) })).id);
  await agent.submit('git_status');
  await restart();
  const { items } = await admin.trpc.calls.inbox.query();
  expect(items.map(({ id }) => id)).toEqual(ids);
  expect(JSON.stringify(items).length).toBeLessThan(20_000);
});

test('an agent is known to wait until it has been silent for a while, and the sample agent is not judged', async () => {
  const server = await startTestServer();
  const isWaiting = async ({ id }) => (await server.admin.trpc.calls.detail.query({ id })).agentWaiting;
  const call = await server.agent.submit('git_branch', { name: 'n' });
  expect(await isWaiting(call)).toBe(true);
  await server.restart();
  expect(await isWaiting(call)).toBe(false);
  expect(await isWaiting(await server.admin.trpc.sample.start.mutate())).toBeNull();
});

test('a key that was trusted after the first call was refused is listed, so that it can be taken back', async () => {
  const { agent, admin, git, repo } = await startTestServer();
  git('config core.sshCommand ssh');
  const { id } = await agent.submit('git_status');
  await admin.trpc.repositories.trust.mutate({ callId: id });
  expect(await admin.trpc.repositories.list.query()).toMatchObject({
    items: [{ path: repo, trusted: [{ value: 'ssh' }] }],
  });
});
