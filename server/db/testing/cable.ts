import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** A stretch of network in front of a test's PostgreSQL, which can fail in the two ways that networks do. */
export async function cableTo(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let state: 'whole' | 'cut' | 'silent' = 'whole';
  const server = createServer((near) => {
    if (state === 'cut') return void near.destroy();
    const far = connect(Number(target.port), target.hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on('data', (bytes) => state === 'whole' && to.write(bytes));
      from.on('error', () => {}).on('close', () => state === 'silent' || to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const become = (next: typeof state) => {
    state = next;
    if (next !== 'silent') for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    become('cut');
    server.close();
  });
  return {
    url: Object.assign(new URL(target), { port: server.address().port }).href,
    cut: () => become('cut'),
    /** Neither end hears of the other again, not even that it closed. */
    silence: () => become('silent'),
    mend: () => become('whole'),
  };
}
