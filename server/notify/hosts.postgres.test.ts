import { expect, onTestFinished, test } from 'vitest';
import { loadSigningKey, signingKeyFile } from '../audit/signing-key';
import { startServer } from '../server';
import { createSandbox } from '../testing/sandbox';
import { startTestServer } from '../testing/server';
import { addChannel } from './testing/channels';

test('three hosts on one database announce each call once', async () => {
  const server = await startTestServer({ nodeName: 'first' });
  await loadSigningKey(server.settings);
  for (const nodeName of ['second', 'third']) {
    const box = createSandbox();
    const own = { nodeName, data: box.data, workspace: [box.workspace], signingKey: signingKeyFile(server.settings) };
    const host = await startServer({ ...server.settings, ...own }, box.env);
    onTestFinished(() => host.stop().then(box.remove));
  }
  const { receiver, deliveries } = await addChannel(server.admin, 'webhook');

  const ids: string[] = [];
  for (const name of ['one', 'two', 'three', 'four']) {
    ids.push((await server.agent.submit('git_branch', { name })).id);
    await expect.poll(() => receiver.calls().map(({ id }) => id)).toEqual(ids);
  }
  await expect.poll(deliveries).toMatchObject(Array(4).fill({ status: 'delivered', attempts: 1 }));
  expect(receiver.ofType('audit.checkpoint')).toHaveLength(1);
});
