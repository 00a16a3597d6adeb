import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { simpleGit } from 'simple-git';
import type { Command } from './protocol';

/** After git exits, how long a daemon that it started (ssh's ControlPersist) may hold its pipes open. */
const PIPE_GRACE_MS = 1000;

type Spawnable = ChildProcess & { spawn(options: { envPairs: string[]; detached: boolean }): unknown };

/** simple-git copies and scans each variable many times over, a sixth of this process's work, so they travel as one. */
const PACKED = 'COUNTERSIGN_PACKED_ENVIRONMENT';

const unpack = (pair: string): string[] =>
  pair.startsWith(`${PACKED}=`) ? JSON.parse(pair.slice(PACKED.length + 1)) : [pair];

let newest: ChildProcess | undefined;

// simple-git neither hands out its child process nor passes `detached` on, so we meet the child here, just before it
// starts. In a session of its own, git has no terminal to prompt on, and one signal reaches all that it started.
subscribe('child_process', (message) => {
  const child = (message as { process: Spawnable }).process;
  const spawn = child.spawn.bind(child);
  child.spawn = (options) => spawn({ ...options, envPairs: options.envPairs.flatMap(unpack), detached: true });
  // Out of descriptors, there are no pipes, and simple-git throws before it listens for this.
  child.on('error', () => {});
  newest = child;
});

/** Runs git through simple-git and resolves to its exit code. The caller reads the output and closes stdin. */
export async function startGit(
  { args, cwd, env }: Command,
  onStart: (child: ChildProcessWithoutNullStreams) => void,
): Promise<number> {
  const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  // The system would cut it short there.
  if (pairs.some((pair) => pair.includes('\0'))) throw new Error('A variable holds a NUL character');
  let exitCode = -1;
  const git = simpleGit({
    baseDir: cwd,
    // Its guards are for callers that pass on untrusted options. These are all the server's own.
    allowConfig: ['*'],
    unsafe: { allowUnsafePack: true, allowUnsafeTemplateDir: true },
    completion: { onClose: true, onExit: false },
    // Left to itself, it takes a failure with an empty stderr for success.
    errors(_error, result) {
      exitCode = result.exitCode ?? -1;
      // A process that never started closes with a negative errno.
      return exitCode < -1 ? new Error(`git could not be started (${exitCode})`) : undefined;
    },
  });
  git.env({ [PACKED]: JSON.stringify(pairs) }).outputHandler((_binary, stdout, stderr) => {
    const child = newest as ChildProcessWithoutNullStreams;
    // It would keep all output in memory, however much there is.
    stdout.removeAllListeners('data');
    stderr.removeAllListeners('data');
    // It sleeps 50 ms after a command that printed nothing.
    process.nextTick(() => stdout.emit('data', Buffer.alloc(0)));
    child.stdin.on('error', () => {});
    child.once('exit', () => {
      const grace = setInterval(() => {
        if (child.stdout.isPaused()) return;
        child.stdout.destroy();
        child.stderr.destroy();
      }, PIPE_GRACE_MS);
      child.once('close', () => clearInterval(grace));
    });
    onStart(child);
  });
  await git.raw(args);
  return exitCode;
}
