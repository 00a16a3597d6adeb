import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemErrorCode } from '../../errors';
import { listFolder } from '../files';
import type { CommandKind } from './protocol';

const KILL_GRACE_MS = 2000;
const POLL_MS = 20;
const hasProc = fs.existsSync('/proc/self/stat');

export type Role = 'server' | 'helper' | CommandKind;

export interface NotedProcess {
  role: Role;
  pid: number;
  birth: string;
}

/** Tells a process from a later one with the same id. Undefined once it has ended. */
function birthOf(pid: number): string | undefined {
  try {
    if (!hasProc) {
      process.kill(pid, 0);
      // Without /proc, the hour in which the machine started at least tells one boot from the next.
      return String(Math.round((Date.now() / 1000 - os.uptime()) / 3600));
    }
    const line = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

export const isAlive = ({ pid, birth }: NotedProcess): boolean => birthOf(pid) === birth;

export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    if (!['ESRCH', 'EPERM'].includes(systemErrorCode(error) ?? '')) throw error;
  }
}

/** Notes a process for whoever has to clear up after a crash. Returns the function that takes the note back. */
export function noteProcess(folder: string, role: Role, pid: number): () => void {
  // An empty file needs no free block, and its name cannot be read half written.
  const note = path.join(folder, `${role}.${pid}.${birthOf(pid)}`);
  fs.writeFileSync(note, '');
  return () => fs.rmSync(note, { force: true });
}

export const notedProcesses = (folder: string): NotedProcess[] =>
  listFolder(folder).map(({ name }) => {
    const [role, pid, birth = ''] = name.split('.');
    return { role: role as Role, pid: Number(pid), birth };
  });

/** Waits for a process that lost its parent, and ends it if it outlasts `patienceMs`. */
export async function outwait(orphan: NotedProcess, patienceMs: number): Promise<void> {
  const endsWithin = async (ms: number) => {
    const deadline = Date.now() + ms;
    while (isAlive(orphan)) {
      if (Date.now() >= deadline) return false;
      await sleep(POLL_MS);
    }
    return true;
  };
  if (await endsWithin(patienceMs)) return;
  signalGroup(orphan.pid, 'SIGTERM');
  if (await endsWithin(KILL_GRACE_MS)) return;
  signalGroup(orphan.pid, 'SIGKILL');
  await endsWithin(KILL_GRACE_MS);
}

/** SIGTERM lets git remove its lock files. Returns the function to call once git has gone. */
export function stopGroup(pid: number): () => void {
  signalGroup(pid, 'SIGTERM');
  const force = setTimeout(() => signalGroup(pid, 'SIGKILL'), KILL_GRACE_MS);
  return () => {
    clearTimeout(force);
    signalGroup(pid, 'SIGKILL');
  };
}
