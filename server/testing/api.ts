import { createTRPCClient, httpLink } from '@trpc/client';
import type { AppRouter } from '../api/router';

export type Api = ReturnType<typeof apiFor>;

/** One token's view of a server, over REST and tRPC. */
export function apiFor(url: string, token?: string) {
  const auth: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};

  async function request(method: string, route: string, body?: unknown, headers = {}) {
    const reply = await fetch(`${url}/api/v1${route}`, {
      method,
      headers: { ...auth, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || body === undefined ? body : JSON.stringify(body),
    });
    const text = await reply.text();
    const isJson = reply.headers.get('content-type')?.startsWith('application/json');
    return { status: reply.status, headers: reply.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  /** The body of a reply that must be a success. */
  async function ok(...args: Parameters<typeof request>) {
    const reply = await request(...args);
    if (reply.status >= 300) throw new Error(`${args[0]} ${args[1]} answered ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  /** The call once it is final or back with a person. */
  async function settled(call: any) {
    while (['approved', 'running'].includes(call.status)) call = await ok('GET', `/calls/${call.id}?wait=0.2`);
    return call;
  }

  return {
    token,
    request,
    ok,
    settled,
    trpc: createTRPCClient<AppRouter>({ links: [httpLink({ url: `${url}/api/trpc`, headers: auth })] }),
    submit: (tool: string, params = {}, rest = {}) => ok('POST', '/calls', { tool, params, ...rest }),
    get: (call: any, wait = 0) => ok('GET', `/calls/${call.id}?wait=${wait}`),
    approve: async (call: any) => settled(await ok('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest })),
  };
}
