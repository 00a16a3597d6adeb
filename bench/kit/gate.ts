import type { Call } from '../../server/calls/call';
import { createProduct } from '../../server/testing/product';
import type { Variables } from '../../server/testing/sandbox';
import { bearer, send } from './http';
import { run } from './processes';

export interface Options {
  /** A fresh PostgreSQL database, or undefined for SQLite. */
  freshDatabase(): Promise<string | undefined>;
  /** The size of the large history. */
  calls: number;
}

export type Gate = Awaited<ReturnType<typeof prepareGate>>;

/** The built server with default settings but for `env`, an admin and an agent. `start` starts it. */
export async function prepareGate(options: Options, env: Variables = {}) {
  const product = createProduct({ DATABASE_URL: await options.freshDatabase(), ...env });
  await product.cli('user', 'add', 'admin@example.com', '--role', 'admin');
  const tokens = {
    admin: await product.cli('user', 'token', 'admin@example.com'),
    agent: await product.cli('agent', 'add', 'builder'),
  };
  const rest = async (who: keyof typeof tokens, route: string, body?: object) =>
    JSON.parse((await send(`${product.url()}/api/v1${route}`, bearer(tokens[who]), body)).text);
  return {
    ...product,
    tokens,
    rest,
    submit: (body: object): Promise<Call> => rest('agent', '/calls', body),
    approve: (call: Call): Promise<Call> => rest('admin', `/calls/${call.id}/approve`, { digest: call.plan?.digest }),
    allowAll: () => rest('admin', '/rules', { effect: 'allow' }),
    git: (cwd: string, ...args: string[]) => run('git', args, { cwd, env: product.box.env }),
  };
}

export async function withGate(options: Options, work: (gate: Gate) => Promise<void>, env?: Variables): Promise<void> {
  const gate = await prepareGate(options, env);
  try {
    await gate.start();
    await work(gate);
  } finally {
    await gate.remove();
  }
}

export function succeeded(call: Call): Call {
  if (call.status !== 'succeeded')
    throw new Error(`${call.tool} is ${call.status}: ${JSON.stringify(call.error ?? call.plan?.warnings)}`);
  return call;
}
