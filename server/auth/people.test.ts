import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test, vi } from 'vitest';
import { apiFor } from '../testing/api';
import { PASSWORD } from '../testing/product';
import { startTestServer, TEST_ACTOR, type TestServer } from '../testing/server';
import { setDisabled } from './people';
import { browserAt, eventsOf, join, tokenIn } from './testing/browser';

const EMAIL = 'operator@example.com';

const redeem = ({ url }: TestServer, link: { url: string }, password = PASSWORD) =>
  browserAt(url).mutate('auth.redeemLink', { token: tokenIn(link.url), password });

async function daysLater<Result>(days: number, work: () => Promise<Result>) {
  vi.setSystemTime(Date.now() + days * 86_400_000);
  return work().finally(() => vi.useRealTimers());
}

test('an invitation works once, also when several use it together, and is no token', async () => {
  const server = await startTestServer();
  const link = await server.admin.ok('POST', '/people', { email: ' Operator@Example.com ', role: 'operator' });
  expect((await apiFor(server.url, tokenIn(link.url)).request('GET', '/calls')).status).toBe(401);
  expect((await browserAt(server.url).signIn(EMAIL, '')).status).toBe(401);
  expect((await redeem(server, link, 'short')).message).toMatch(/at least 8 characters/);

  const replies = await Promise.all([1, 2, 3].map(() => redeem(server, link)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 404, 404]);
  expect((await server.admin.ok('GET', '/people')).items[1]).toMatchObject({ email: EMAIL, state: 'active' });
  expect((await server.admin.request('POST', '/people', { email: EMAIL, role: 'admin' })).status).toBe(409);
});

test('a link ends when it expires, is replaced, or its maker loses the role', async () => {
  const server = await startTestServer();
  const other = await server.addPerson('admin', 'other@example.com');
  const first = await other.ok('POST', '/people', { email: EMAIL, role: 'admin' });
  expect((await daysLater(7, () => redeem(server, first))).status).toBe(404);
  const second = await other.ok('POST', `/people/${EMAIL}/link`);
  expect((await redeem(server, first)).status).toBe(404);
  await server.admin.ok('POST', '/people/other@example.com/role', { role: 'operator' });
  expect((await redeem(server, second)).status).toBe(404);
});

test('a reset link replaces the password and ends the sessions', async () => {
  const server = await startTestServer();
  const browser = await join(server, EMAIL, 'operator');
  await redeem(server, await server.admin.ok('POST', `/people/${EMAIL}/link`), 'another password');
  expect(await browser.user()).toBeNull();
  expect((await browser.signIn(EMAIL)).status).toBe(401);
  expect((await browser.signIn(EMAIL, 'another password')).status).toBe(200);
});

test('each change holds from the next request on, and is in the log with who made it', async () => {
  const server = await startTestServer();
  const browser = await join(server, EMAIL, 'admin');
  const { token } = (await browser.mutate('people.createToken', { label: 'script', days: 1 })).data;
  const script = apiFor(server.url, token);
  const change = (what: string, body = {}) => server.admin.ok('POST', `/people/${EMAIL}/${what}`, body);
  await script.ok('GET', '/people');

  await change('role', { role: 'auditor' });
  expect((await script.request('GET', '/people')).status).toBe(403);
  expect((await browser.user()).role).toBe('auditor');
  await change('disable');
  expect(await browser.user()).toBeNull();
  expect((await browser.signIn(EMAIL)).status).toBe(401);
  await change('enable');
  expect((await script.request('GET', '/calls')).status).toBe(401);
  expect((await browser.signIn(EMAIL)).status).toBe(200);
  await server.admin.ok('DELETE', `/people/${EMAIL}`);
  expect(await browser.user()).toBeNull();

  const events = (await eventsOf(server, 'user.')).filter(({ data }) => data.email === EMAIL);
  expect(events.map(({ type, actor }) => `${type} by ${actor.name}`)).toEqual([
    'user.added by admin@example.com',
    `user.password-changed by ${EMAIL}`,
    'user.role-changed by admin@example.com',
    'user.disabled by admin@example.com',
    'user.enabled by admin@example.com',
    'user.removed by admin@example.com',
  ]);
  expect(JSON.stringify(await eventsOf(server))).not.toMatch(new RegExp(`csign_|redacted|scrypt|${browser.key}`));
});

const REMOVALS = [
  ['POST', '/role', { role: 'operator' }],
  ['POST', '/disable', {}],
  ['DELETE', '', {}],
] as const;

test('the last admin stays; an invited or disabled one is no successor', async () => {
  const { admin, addPerson } = await startTestServer();
  await admin.ok('POST', '/people', { email: 'invited@example.com', role: 'admin' });
  await addPerson('admin', 'disabled@example.com');
  await admin.ok('POST', '/people/disabled@example.com/disable');
  for (const [method, what, body] of REMOVALS) {
    const reply = await admin.request(method, `/people/admin@example.com${what}`, body);
    expect([reply.status, reply.body.error.code]).toEqual([409, 'last-admin']);
  }
});

test.each(REMOVALS)('of admins who all leave at once by %s %s, one stays', async (method, what, body) => {
  const server = await startTestServer();
  const emails = ['admin', 'second', 'third', 'fourth'].map((name) => `${name}@example.com`);
  const admins = [
    server.admin,
    ...(await Promise.all(emails.slice(1).map((email) => server.addPerson('admin', email)))),
  ];
  const replies = await Promise.all(
    admins.map((api, index) => api.request(method, `/people/${emails[index]}${what}`, body)),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 409]);
  expect(await server.services.log.queries.user.count({ where: { role: 'admin', disabledAt: null } })).toBe(1);
});

test('a request that was held open does not outlast its sender', async () => {
  const server = await startTestServer();
  const leaving = await server.addPerson('admin', 'leaving@example.com');
  const held = request(`${server.url}/api/v1/people`, {
    method: 'POST',
    headers: { authorization: `Bearer ${leaving.token}` },
  });
  await new Promise((sent) => held.write('{"email":"way-back@example.com",', sent));
  await leaving.ok('GET', '/people');
  await server.services.log.write((transaction) => setDisabled(transaction, TEST_ACTOR, 'leaving@example.com', true));

  const [reply] = await once(held.end('"role":"admin"}'), 'response');
  expect([401, 403]).toContain(reply.resume().statusCode);
  expect((await server.admin.ok('GET', '/people')).items).toHaveLength(2);
});

test('a personal token expires, can be revoked by its holder or an admin, and cannot make another', async () => {
  const server = await startTestServer();
  const auditor = await server.addPerson('auditor');
  const browser = await join(server, EMAIL, 'operator');
  const create = async (label: string) =>
    apiFor(server.url, (await browser.mutate('people.createToken', { label, days: 2 })).data.token);
  const [first, second] = [await create('first'), await create('second')];
  await expect(first.trpc.people.createToken.mutate({ label: 'heir', days: 300 })).rejects.toThrow(
    /cannot make tokens/,
  );
  expect((await daysLater(1, () => first.request('GET', '/calls'))).status).toBe(200);
  expect((await daysLater(2, () => first.request('GET', '/calls'))).status).toBe(401);

  const { items } = await first.ok('GET', '/tokens');
  expect(items.map(({ label }) => label)).toEqual(['second', 'first']);
  expect((await server.admin.ok('GET', '/tokens')).items).toHaveLength(4);
  expect((await auditor.request('DELETE', `/tokens/${items[0].id}`)).status).toBe(404);
  await first.ok('DELETE', `/tokens/${items[0].id}`);
  expect((await second.request('GET', '/calls')).status).toBe(401);
  await server.admin.ok('DELETE', `/tokens/${items[1].id}`);
  expect((await first.request('GET', '/calls')).status).toBe(401);
  expect(await eventsOf(server, 'token.revoked')).toHaveLength(2);
});
