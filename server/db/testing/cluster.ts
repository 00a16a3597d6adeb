import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
const NOBODY = { uid: 65534, gid: 65534 };

/** The folder with PostgreSQL's server programs, which Debian keeps off PATH. */
export const postgresBin = [
  ...(process.env.PATH ?? '').split(path.delimiter),
  ...(existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : []).map((v) => `${DEBIAN_VERSIONS}/${v}/bin`),
].find((folder) => ['initdb', 'postgres'].every((program) => existsSync(path.join(folder, program))));

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A PostgreSQL server of its own, on a free port. Without fsync it still loses nothing unless the machine does. */
export async function startCluster({ fsync = false } = {}) {
  if (!postgresBin) throw new Error('PostgreSQL is not installed: initdb is neither on PATH nor in Debian’s place.');
  const program = (name: string) => path.join(postgresBin, name);
  const folder = mkdtempSync(path.join(os.tmpdir(), 'countersign-postgres-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? NOBODY : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  const initdb = ['-D', folder, '-U', 'countersign', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await promisify(execFile)(program('initdb'), initdb, options);
  const port = await freePort();
  const config = { port, fsync, listen_addresses: '127.0.0.1', unix_socket_directories: '', max_connections: 300 };
  let server: ChildProcess;

  async function start() {
    const flags = Object.entries(config).map(([name, value]) => `--${name}=${value}`);
    server = spawn(program('postgres'), ['-D', folder, ...flags], options);
    let output = '';
    await new Promise<void>((resolve, reject) => {
      server.stderr?.on('data', (text) => {
        output = (output + text).slice(-4000);
        if (output.includes('ready to accept connections')) resolve();
      });
      server.once('exit', () => reject(new Error(`PostgreSQL did not start:\n${output}`)));
    });
  }

  /** As a crash: no checkpoint, and the next start recovers from the write-ahead log. */
  async function crash() {
    if (server.kill('SIGQUIT')) await once(server, 'exit');
  }

  await start();
  return {
    url: `postgresql://countersign@127.0.0.1:${port}/postgres`,
    start,
    crash,
    async remove() {
      await crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
