import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { messageOf } from '../../errors';
import { noteProcess, stopGroup } from './processes';
import type { Command, Ending, Outcome } from './protocol';
import { startGit } from './start-git';

/** Of stderr the end is kept, where git says why it failed. */
const MAX_STDERR_BYTES = 64 * 1024;

export interface Execution {
  outcome: Promise<Outcome>;
  stop(): void;
}

export interface Surroundings {
  notesDir: string;
  /** Resolves once the server has taken the chunk. */
  forward(stream: 'stdout' | 'stderr', chunk: Buffer): Promise<void>;
}

/** Runs one command within its limits of time and output. */
export function execute(command: Command, { notesDir, forward }: Surroundings): Execution {
  const stdout: Buffer[] = [];
  let stderr = Buffer.alloc(0);
  let room = command.maxBytes;
  let ending: Ending = 'exit';
  let pid: number | undefined;
  const cleanUps: (() => void)[] = [];

  function end(reason: Ending) {
    if (ending !== 'exit') return;
    ending = reason;
    if (pid) cleanUps.push(stopGroup(pid));
  }

  const deadline = setTimeout(end, command.timeoutMs, 'timeout');
  const silence = command.silenceMs ? setTimeout(end, command.silenceMs, 'silence') : undefined;

  function attend(child: ChildProcessWithoutNullStreams) {
    pid = child.pid;
    if (!pid) return;
    if (ending !== 'exit') cleanUps.push(stopGroup(pid));
    child.stdin.end(command.input);
    child.stdout.on('data', (chunk: Buffer) => {
      if (chunk.length === 0 || room < 0) return;
      silence?.refresh();
      const kept = chunk.subarray(0, room);
      room -= chunk.length;
      if (room < 0) end('output-limit');
      if (!command.streamStdout) return void stdout.push(kept);
      child.stdout.pause();
      void forward('stdout', kept).then(() => child.stdout.resume());
    });
    child.stderr.on('data', (chunk: Buffer) => {
      silence?.refresh();
      stderr = Buffer.concat([stderr, chunk]).subarray(-MAX_STDERR_BYTES);
      if (!command.streamStderr) return;
      child.stderr.pause();
      void forward('stderr', chunk).then(() => child.stderr.resume());
    });
    if (command.kind === 'read') return;
    try {
      cleanUps.push(noteProcess(notesDir, command.kind, pid));
    } catch {
      // Git is running by now. The helper's own note still covers it, unless the helper is killed too.
    }
  }

  const outcome = startGit(command, attend)
    .then(
      (exitCode): Outcome => ({ ending, exitCode, stdout: Buffer.concat(stdout), stderr: stderr.toString() }),
      (error): Outcome => ({ ending: 'not-started', exitCode: -1, stdout: Buffer.alloc(0), stderr: messageOf(error) }),
    )
    .finally(() => {
      clearTimeout(deadline);
      clearTimeout(silence);
      for (const cleanUp of cleanUps) cleanUp();
    });
  return { outcome, stop: () => end('stopped') };
}
