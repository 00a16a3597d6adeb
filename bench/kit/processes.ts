import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

export const run = (file: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) =>
  promisify(execFile)(file, args, { ...options, maxBuffer: 2 ** 30, encoding: 'buffer' });

/** Starts a Node server that listens on `port`, and answers with the function that ends it. */
export async function startNodeServer(args: string[], port: number, env: NodeJS.ProcessEnv): Promise<() => void> {
  const child = spawn(process.execPath, args, { env, stdio: 'ignore' });
  const isListening = () => {
    const socket = net.connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => Boolean(socket.destroy()),
      () => false,
    );
  };
  for (let tries = 0; !(await isListening()); tries++) {
    if (tries > 300 || child.exitCode !== null) throw new Error(`${args[0]} did not start`);
    await sleep(100);
  }
  return () => void child.kill('SIGKILL');
}

/** Resident MiB of a process, and of its children. */
export function memoryOf(pid: number | undefined): { own: number; children: number } {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const total = (column: number) =>
    rows.filter((row) => row[column] === pid).reduce((sum, row) => sum + (row[2] ?? 0) / 1024, 0);
  return { own: total(0), children: total(1) };
}
