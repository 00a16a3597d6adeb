import { expect, test } from 'vitest';
import { startTestServer } from '../testing/server';
import { procedures, restRoutes } from './rest';

const CALLERS = ['anonymous', 'agent', 'auditor', 'operator', 'admin'] as const;
type Caller = (typeof CALLERS)[number];

const ANYONE = CALLERS;
const AGENTS: Caller[] = ['agent'];
const SIGNED_IN: Caller[] = ['agent', 'auditor', 'operator', 'admin'];
const PEOPLE: Caller[] = ['auditor', 'operator', 'admin'];
const DECIDERS: Caller[] = ['operator', 'admin'];
const ADMINS: Caller[] = ['admin'];

/** Who may call what. A new procedure needs a line here. */
const ACCESS: Record<string, readonly Caller[]> = {
  'agents.create': ADMINS,
  'agents.list': PEOPLE,
  'agents.newToken': ADMINS,
  'agents.revoke': ADMINS,
  'audit.charts': PEOPLE,
  'audit.choices': PEOPLE,
  'audit.events': PEOPLE,
  'audit.export': PEOPLE,
  'audit.key': PEOPLE,
  'audit.state': PEOPLE,
  'audit.verify': PEOPLE,
  'auth.changePassword': PEOPLE,
  'auth.finishSso': ANYONE,
  'auth.inspectLink': ANYONE,
  'auth.redeemLink': ANYONE,
  'auth.setup': ANYONE,
  'auth.signIn': ANYONE,
  'auth.signOut': PEOPLE,
  'auth.startSso': ANYONE,
  'auth.state': ANYONE,
  'auth.switchToSso': PEOPLE,
  'calls.approve': DECIDERS,
  'calls.cancel': AGENTS,
  'calls.deny': DECIDERS,
  'calls.detail': PEOPLE,
  'calls.evidence': PEOPLE,
  'calls.get': SIGNED_IN,
  'calls.inbox': PEOPLE,
  'calls.list': SIGNED_IN,
  'calls.stop': DECIDERS,
  'calls.submit': AGENTS,
  'calls.undo': DECIDERS,
  'calls.undoPlan': DECIDERS,
  'hosts.list': PEOPLE,
  'hosts.remove': ADMINS,
  'live.feed': PEOPLE,
  'notifications.add': ADMINS,
  'notifications.channels': ADMINS,
  'notifications.deliveries': ADMINS,
  'notifications.remove': ADMINS,
  'notifications.retry': ADMINS,
  'notifications.setEnabled': ADMINS,
  'notifications.test': ADMINS,
  'openapi.document': ANYONE,
  'people.changeRole': ADMINS,
  'people.createToken': PEOPLE,
  'people.disable': ADMINS,
  'people.enable': ADMINS,
  'people.invite': ADMINS,
  'people.list': ADMINS,
  'people.newLink': ADMINS,
  'people.remove': ADMINS,
  'people.revokeToken': PEOPLE,
  'people.tokens': PEOPLE,
  'repositories.list': PEOPLE,
  'repositories.trust': ADMINS,
  'repositories.untrust': ADMINS,
  'rules.create': ADMINS,
  'rules.export': PEOPLE,
  'rules.grant': DECIDERS,
  'rules.import': ADMINS,
  'rules.list': PEOPLE,
  'rules.pause': DECIDERS,
  'rules.pauses': PEOPLE,
  'rules.presets': ADMINS,
  'rules.preview': ADMINS,
  'rules.remove': DECIDERS,
  'rules.replace': ADMINS,
  'rules.resume': DECIDERS,
  'rules.suggestions': ADMINS,
  'sample.start': ADMINS,
};

/** No procedure takes this, so a caller who is let in gets no further than the check of the input. */
const NOT_AN_INPUT = '"probe"';

async function overTrpc(url: string, name: string, type: string, headers: HeadersInit) {
  const address = `${url}/api/trpc/${name}`;
  const reply = await (type === 'mutation'
    ? fetch(address, { method: 'POST', headers, body: NOT_AN_INPUT })
    : fetch(`${address}?input=${NOT_AN_INPUT}`, { headers }));
  // A subscription answers 200, and tells of its refusal in the stream.
  return Number(/"httpStatus":(\d+)/.exec(await reply.text())?.[1] ?? reply.status);
}

async function overRest(url: string, { method, path }: { method: string; path: string }, headers: HeadersInit) {
  const body = method === 'GET' ? undefined : NOT_AN_INPUT;
  const reply = await fetch(`${url}/api/v1${path.replace(/\{\w+\}/g, 'probe')}`, { method, headers, body });
  await reply.arrayBuffer();
  return reply.status;
}

function verdictOf(status: number) {
  if (status === 401) return 'must sign in';
  if (status === 403) return 'forbidden';
  return status < 500 ? 'let in' : `broke with ${status}`;
}

function expectedVerdict(name: string, caller: Caller) {
  if (ACCESS[name]?.includes(caller)) return 'let in';
  return caller === 'anonymous' ? 'must sign in' : 'forbidden';
}

test('the table names every procedure and no other', () => {
  expect(Object.keys(ACCESS).sort()).toEqual(procedures.map(([name]) => name).sort());
});

test.each(CALLERS)('%s is let in exactly where the table says, over tRPC and REST', async (caller) => {
  const { url, agent, addPerson } = await startTestServer();
  const headers = new Headers({ 'content-type': 'application/json' });
  if (caller !== 'anonymous') {
    const { token } = caller === 'agent' ? agent : await addPerson(caller, 'caller@example.com');
    headers.set('authorization', `Bearer ${token}`);
  }
  const check = (name: string, status: number, way: string) =>
    expect.soft(verdictOf(status), `${name} over ${way}`).toBe(expectedVerdict(name, caller));

  for (const [name, { _def }] of procedures) check(name, await overTrpc(url, name, _def.type, headers), 'tRPC');
  for (const route of restRoutes) check(route.name, await overRest(url, route, headers), 'REST');
});
