import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { PASSWORD } from '../../testing/product';
import type { TestServer } from '../../testing/server';
import type { Role } from '../roles';

export type TestBrowser = ReturnType<typeof browserAt>;

/** Unlike `fetch`, this sends any header, Host included. */
export async function send(url: string, options: https.RequestOptions = {}, body?: string) {
  const request = (url.startsWith('https:') ? https : http).request(url, { agent: false, ...options });
  const [reply] = (await once(request.end(body), 'response')) as [http.IncomingMessage];
  return { status: reply.statusCode, headers: reply.headers, text: await text(reply) };
}

/** Speaks to the server as the console does: with its origin, its session key and the cookie that it was given. */
export function browserAt(origin: string, { ca, headers = {} }: { ca?: Buffer; headers?: object } = {}) {
  const key = randomBytes(32).toString('hex');
  let cookie = '';

  async function call(method: string, procedure: string, input?: object) {
    const all = { origin, cookie, 'x-session-key': key, 'content-type': 'application/json', ...headers };
    const reply = await send(`${origin}/api/trpc/${procedure}`, { method, headers: all, ca }, JSON.stringify(input));
    cookie = reply.headers['set-cookie']?.[0].split(';')[0] ?? cookie;
    const { result, error } = JSON.parse(reply.text);
    return { ...reply, data: result?.data, refusal: error?.data?.refusal, message: error?.message };
  }

  const mutate = (procedure: string, input = {}) => call('POST', procedure, input);
  const query = (procedure: string) => call('GET', procedure);
  return {
    key,
    cookie: () => cookie,
    mutate,
    query,
    signIn: (email: string, password = PASSWORD) => mutate('auth.signIn', { email, password }),
    user: async () => (await query('auth.state')).data.user,
  };
}

export const tokenIn = (link: string) => /#token=(\w+)/.exec(link)![1];

/** Invites a person, who sets `PASSWORD` in a browser of their own. */
export async function join({ url, admin }: Pick<TestServer, 'url' | 'admin'>, email: string, role: Role) {
  const link = await admin.ok('POST', '/people', { email, role });
  const browser = browserAt(url);
  const reply = await browser.mutate('auth.redeemLink', { token: tokenIn(link.url), password: PASSWORD });
  if (reply.status !== 200) throw new Error(`${email} could not join: ${reply.message}`);
  return browser;
}

export async function eventsOf({ services }: TestServer, prefix = '') {
  const events = [];
  for await (const event of services.log.eventsAfter(0)) if (event.type.startsWith(prefix)) events.push(event);
  return events;
}
