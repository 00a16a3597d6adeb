import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { noteProcess } from './processes';
import type { Command, Outcome, Reply, Request } from './protocol';

export interface Listeners {
  signal?: AbortSignal;
  onChunk?(stream: 'stdout' | 'stderr', chunk: Buffer): void;
}

interface Waiter extends Listeners {
  resolve(outcome: Outcome): void;
}

interface Connection {
  child: ChildProcess;
  waiters: Map<number, Waiter>;
}

const LOST: Outcome = { ending: 'lost', exitCode: -1, stdout: Buffer.alloc(0), stderr: '' };

function entryPoint(): { file: URL; execArgv: string[] } {
  const here = import.meta.url;
  if (!here.endsWith('.ts')) return { file: new URL('./helper-main.js', here), execArgv: [] };
  const loader = pathToFileURL(createRequire(here).resolve('tsx')).href;
  return { file: new URL('../helper-main.ts', here), execArgv: ['--import', loader] };
}

/** The server's end of the helper process, which is started again whenever it has died. */
export class Helper {
  private connection?: Connection;
  private nextId = 0;
  private closed = false;
  private recovery: Promise<unknown> = Promise.resolve();

  /** `settleOrphans` resolves once the git processes of a dead helper have ended. */
  constructor(
    private readonly notesDir: string,
    private readonly settleOrphans: () => Promise<void>,
  ) {
    this.connect();
  }

  run(command: Command, listeners: Listeners): Promise<Outcome> {
    return this.request({ type: 'run', id: this.nextId++, command }, listeners);
  }

  lookUp(session: string, command: Command, names: string[]): Promise<Outcome> {
    return this.request({ type: 'look-up', id: this.nextId++, command, session, names }, {});
  }

  /** Resolves when local writes have finished and all else has been stopped. */
  async close(): Promise<void> {
    this.closed = true;
    const child = this.connection?.child;
    if (child?.connected) {
      const exited = once(child, 'exit');
      child.disconnect();
      await exited;
    }
    await this.recovery;
  }

  private async request(request: Request, listeners: Listeners): Promise<Outcome> {
    if (!this.connection) await this.recovery;
    if (this.closed) return LOST;
    if (listeners.signal?.aborted) return { ...LOST, ending: 'stopped' };
    const { child, waiters } = this.connection ?? this.connect();
    // A message that cannot be sent means that the helper has died, and its exit answers every waiter.
    const send = (message: Request) => child.send(message, () => {});
    const stop = () => send({ type: 'stop', id: request.id });
    listeners.signal?.addEventListener('abort', stop);
    try {
      return await new Promise((resolve) => {
        waiters.set(request.id, { ...listeners, resolve });
        send(request);
      });
    } finally {
      waiters.delete(request.id);
      listeners.signal?.removeEventListener('abort', stop);
    }
  }

  private connect(): Connection {
    const { file, execArgv } = entryPoint();
    const child = fork(fileURLToPath(file), [this.notesDir], {
      // A heap that is collected early keeps the process small, which is its whole purpose.
      execArgv: [...execArgv, '--optimize-for-size'],
      // Left unset, simple-git's logger asks the terminal about colours five times for each command.
      env: { DEBUG_COLORS: 'no' } as unknown as NodeJS.ProcessEnv,
      cwd: '/',
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // Out of the terminal's process group, so that Ctrl-C reaches the server alone.
      detached: true,
    });
    const connection: Connection = { child, waiters: new Map() };
    this.connection = connection;
    let forget = () => {};
    const onEnd = () => {
      if (this.connection !== connection) return;
      this.connection = undefined;
      forget();
      this.recovery = this.settleOrphans().then(() => {
        for (const waiter of connection.waiters.values()) waiter.resolve(LOST);
      });
    };
    // Inheriting stderr would put the server's own into blocking mode.
    child.stderr?.on('data', (text) => process.stderr.write(text));
    child.on('exit', onEnd).on('error', onEnd);
    child.on('message', (reply: Reply) => {
      const waiter = connection.waiters.get(reply.id);
      if (reply.type === 'done') waiter?.resolve(reply.outcome);
      else waiter?.onChunk?.(reply.type, reply.chunk);
    });
    if (child.pid) forget = noteProcess(this.notesDir, 'helper', child.pid);
    return connection;
  }
}
