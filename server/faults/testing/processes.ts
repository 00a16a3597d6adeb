import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

function living(): { pid: number; parent: number }[] {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

export const isRunning = (pid: number) => living().some((each) => each.pid === pid);

/** The processes under `pid`, down to `depth` generations. */
export function descendantsOf(pid: number, depth = Infinity, all = living()): number[] {
  const children = depth > 0 ? all.filter(({ parent }) => parent === pid) : [];
  return children.flatMap((child) => [child.pid, ...descendantsOf(child.pid, depth - 1, all)]);
}

/** `kill -9` of a server that a test started: alone (0), with its git helper (1), or with git too, as in a power cut. */
export async function crash(product: { pid(): number; stop(signal: 'SIGKILL'): Promise<void> }, depth = 0) {
  const others = depth > 0 ? descendantsOf(product.pid(), depth) : [];
  const stopped = product.stop('SIGKILL');
  for (const pid of others) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
  await stopped;
}

/** Linux only. */
export function usageOf(pid: number) {
  const [, kib] = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'));
  return { mib: Math.round(Number(kib) / 1024), descriptors: readdirSync(`/proc/${pid}/fd`).length };
}
