import { expect, test } from 'vitest';
import { PASSWORD } from '../testing/product';
import { startTestServer } from '../testing/server';
import { browserAt, eventsOf, join, send } from './testing/browser';

const EMAIL = 'operator@example.com';

const statusesOf = async (replies: Promise<{ status?: number }>[]) =>
  (await Promise.all(replies)).map(({ status }) => status).sort();

test('neither the cookie nor the key is worth anything alone', async () => {
  const server = await startTestServer();
  const browser = await join(server, EMAIL, 'admin');
  const [cookie, key, otherKey] = [browser.cookie(), browser.key, browserAt(server.url).key];
  const value = cookie.split('=')[1];
  const status = async (method: string, route: string, headers: object) =>
    (await send(`${server.url}/api/v1${route}`, { method, headers: { origin: server.url, ...headers } })).status;
  const change = '/people/admin@example.com/enable';

  for (const headers of [
    { cookie },
    { cookie, 'x-session-key': otherKey },
    { 'x-session-key': key },
    { authorization: `Bearer ${value}` },
    { authorization: `Bearer ${value}.${key}` },
  ]) {
    expect([await status('GET', '/people', headers), await status('POST', change, headers)]).toEqual([401, 401]);
  }
  expect(await status('POST', change, { cookie, 'x-session-key': key })).toBe(200);
  expect(await status('GET', `/people?sessionKey=${key}`, { cookie })).toBe(200);
  expect(await status('POST', `${change}?sessionKey=${key}`, { cookie })).toBe(401);
});

test("a proxy's own Basic authentication leaves the session alone", async () => {
  const server = await startTestServer();
  await join(server, EMAIL, 'operator');
  const browser = browserAt(server.url, { headers: { authorization: `Basic ${btoa('proxy:password')}` } });
  await browser.signIn(EMAIL);
  expect((await browser.user()).email).toBe(EMAIL);
});

test('signing out ends the session on the server, and its live feed', async () => {
  const server = await startTestServer();
  const browser = await join(server, EMAIL, 'operator');
  const headers = { cookie: browser.cookie() };
  const feed = await fetch(`${server.url}/api/trpc/live.feed?input={}&sessionKey=${browser.key}`, { headers });
  await server.admin.ok('POST', '/people', { email: 'before@example.com', role: 'auditor' });
  await browser.mutate('auth.signOut');
  expect(await feed.text()).toContain('unauthenticated');
  expect((await fetch(`${server.url}/api/v1/calls?sessionKey=${browser.key}`, { headers })).status).toBe(401);
});

test('changing the password needs the current one, and signs out only the other browsers', async () => {
  const server = await startTestServer();
  const [browser, other] = [await join(server, EMAIL, 'operator'), browserAt(server.url)];
  await other.signIn(EMAIL);
  const change = (current: string) => browser.mutate('auth.changePassword', { current, password: 'a new password' });
  expect((await change('a guess')).message).toBe('The current password is wrong.');
  await change(PASSWORD);
  expect([(await browser.user()).email, await other.user()]).toEqual([EMAIL, null]);
  expect((await other.signIn(EMAIL, 'a new password')).status).toBe(200);
});

test("guesses are slowed, even in parallel, without locking out the person's own browser", async () => {
  const server = await startTestServer();
  const own = await join(server, EMAIL, 'operator');
  const guesses = Array.from({ length: 8 }, (_, index) => browserAt(server.url).signIn(EMAIL, `guess ${index}`));
  expect(await statusesOf(guesses)).toEqual([401, 401, 401, 401, 401, 429, 429, 429]);
  const right = await browserAt(server.url).signIn(EMAIL);
  expect(right.status).toBe(429);
  expect(Number(right.headers['retry-after'])).toBeGreaterThan(0);
  expect(await eventsOf(server, 'sign-in.failed')).toHaveLength(5);
  for (let times = 0; times < 6; times++) expect((await own.signIn(EMAIL)).status).toBe(200);
});

test('an unknown email gets the same answer and stays out of the log', async () => {
  const server = await startTestServer();
  await join(server, EMAIL, 'operator');
  const messageFor = async (email: string) => (await browserAt(server.url).signIn(email, 'a guess')).message;
  expect(await messageFor('p4ss@word')).toBe(await messageFor(EMAIL));
  expect(JSON.stringify(await eventsOf(server))).not.toContain('p4ss');
});

test.each([
  ['behind a proxy, one client uses up only its own tries', 'https://gate.example.com', 401],
  ['without a proxy, X-Forwarded-For buys no more tries', undefined, 429],
])('%s', async (_name, publicUrl, statusOfAnother) => {
  const { url } = await startTestServer({ publicUrl });
  const guess = (email: string, forwarded: string) =>
    browserAt(url, { headers: { 'x-forwarded-for': forwarded } }).signIn(email, 'a guess');
  await Promise.all(Array.from({ length: 30 }, (_, index) => guess(EMAIL, `198.51.100.${index}, 203.0.113.1`)));
  expect((await guess('second@example.com', '203.0.113.1')).status).toBe(429);
  expect((await guess('second@example.com', '203.0.113.2')).status).toBe(statusOfAnother);
});
