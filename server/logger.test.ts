import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from './db/testing/cluster';
import { apiFor } from './testing/api';
import { BIN, createProduct } from './testing/product';

function sqliteProduct() {
  const product = createProduct();
  onTestFinished(() => product.remove());
  return product;
}

test('each step of a call is a JSON line with its id, and no secret is logged', async () => {
  const product = sqliteProduct();
  await product.start();
  const agent = await product.addAgent('builder');
  const call = await agent.submit('git_clone', { url: 'https://me:hunter2secret@example.com/a.git', path: 'a' });
  await product.stop();
  const lines = product
    .output()
    .split('\n')
    .filter((line) => line.startsWith('{'));
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: 'info', msg: 'call.submitted', callId: call.id, actor: 'builder' }),
  );
  for (const secret of ['hunter2secret', agent.token]) expect(product.output()).not.toContain(secret);
});

test.for(['a pipe that nobody reads', 'a closed pipe', 'a full disk'])(
  '%s as the log stops nothing',
  async (kind, { skip }) => {
    skip(kind === 'a full disk' && !existsSync('/dev/full'), 'there is no /dev/full');
    const product = sqliteProduct();
    const port = await freePort();
    const agent = apiFor(`http://127.0.0.1:${port}`, await product.cli('agent', 'add', 'a'.repeat(60)));
    const output = kind === 'a full disk' ? openSync('/dev/full', 'w') : 'pipe';
    const server = spawn(process.execPath, [BIN, 'serve', '--port', `${port}`], {
      env: product.env,
      stdio: ['ignore', output, output],
    });
    onTestFinished(() => void server.kill('SIGKILL'));
    if (kind === 'a closed pipe') for (const stream of [server.stdout, server.stderr]) stream.destroy();
    await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200);

    // Each writes a line of 200 bytes, and a pipe or socket holds some 200 kB.
    const fail = () => agent.submit('git_status');
    for (let round = 0; round < 40; round++) await Promise.all(Array.from({ length: 50 }, fail));
    expect((await fail()).error.code).toBe('repo-required');
    server.kill();
    expect(await once(server, 'exit')).toEqual([0, null]);
  },
);
