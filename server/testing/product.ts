import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../package-root';
import { apiFor } from './api';
import { createSandbox, type Variables } from './sandbox';

export const BIN = packagePath('dist/countersign.cjs');
export const PASSWORD = 'correct horse battery';

export type Product = ReturnType<typeof createProduct>;

/** The built program, driven as its users drive it. Call `remove` when done. */
export function createProduct(extraEnv: Variables = {}, box = createSandbox()) {
  const env: NodeJS.ProcessEnv = {
    ...box.env,
    COUNTERSIGN_DATA: box.data,
    COUNTERSIGN_WORKSPACE: box.workspace,
    COUNTERSIGN_PASSWORD: PASSWORD,
    ...extraEnv,
  };
  let child: ChildProcess | undefined;
  let port = '0';
  let output = '';

  const run = (args: string[], options: { env?: Variables; cwd?: string; input?: string } = {}) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const settings = { env: { ...env, ...options.env }, cwd: options.cwd ?? box.workspace, maxBuffer: 1 << 28 };
      const command = execFile(process.execPath, [BIN, ...args], settings, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
      );
      command.stdin!.end(options.input);
    });

  /** The output of a command that must succeed. */
  async function cli(...args: string[]) {
    const { code, stdout, stderr } = await run(args);
    if (code !== 0) throw new Error(`countersign ${args.join(' ')} exited with ${code}: ${stderr}`);
    return stdout.trim();
  }

  /** Starts the server, on the same port as before if it has run already. */
  async function start(...args: string[]) {
    const started = spawn(process.execPath, [BIN, 'serve', '--port', port, ...args], { env });
    const from = output.length;
    child = started;
    port = await new Promise<string>((resolve, reject) => {
      for (const stream of [started.stdout, started.stderr]) stream.on('data', (text) => (output += text));
      started.stdout.on('data', () => {
        const listening = /listening on port (\d+)/.exec(output.slice(from));
        if (listening) resolve(listening[1]!);
      });
      started.once('close', () => reject(new Error(`The server did not start:\n${output.slice(from)}`)));
    });
  }

  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    if (child?.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, 'exit');
  }

  const url = () => `http://127.0.0.1:${port}`;

  return {
    box,
    env,
    run,
    cli,
    start,
    stop,
    url,
    pid: () => child?.pid,
    /** All that the server has printed, on both streams. */
    output: () => output,
    async addPerson(role: string, email = `${role}@example.com`) {
      await cli('user', 'add', email, '--role', role);
      return apiFor(url(), await cli('user', 'token', email));
    },
    addAgent: async (name: string, ...options: string[]) => apiFor(url(), await cli('agent', 'add', name, ...options)),
    async remove() {
      await stop();
      box.remove();
    },
  };
}
