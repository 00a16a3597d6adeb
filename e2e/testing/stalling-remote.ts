import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** Serves a repository over git://, but sends only the progress that comes before the pack. */
export async function serveUntilPack(repo: string, env: NodeJS.ProcessEnv) {
  const server = createServer((socket) => {
    const daemon = spawn('git', ['daemon', '--inetd', '--export-all', '--log-destination=none'], { env });
    socket.pipe(daemon.stdin).on('error', () => socket.destroy());
    socket.on('error', () => socket.destroy()).on('close', () => daemon.kill());
    daemon.stdout.on('data', function forward(chunk: Buffer) {
      const pack = chunk.indexOf('PACK');
      socket.write(pack < 0 ? chunk : chunk.subarray(0, pack));
      if (pack >= 0) daemon.stdout.off('data', forward);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `git://127.0.0.1:${(server.address() as AddressInfo).port}${repo}`, close: () => server.close() };
}
