import { expect, onTestFinished, test } from 'vitest';
import { settingsSchema } from '../settings';
import { apiFor } from '../testing/api';
import { createSandbox } from '../testing/sandbox';
import { startTestServer } from '../testing/server';
import { singleSignOnOf } from './sso';
import { browserAt, eventsOf, join, type TestBrowser } from './testing/browser';
import { type Account, startProvider } from './testing/provider';
import { startTlsProxy } from './testing/tls-proxy';

const DEVELOPER = { sub: 'u-1', email: 'Developer@example.com', email_verified: true, groups: ['all', 'developers'] };

async function start(settings = {}, box = createSandbox()) {
  const provider = await startProvider();
  onTestFinished(provider.stop);
  const server = await startTestServer({ ...provider.settings, ...settings }, box);
  provider.register(server.services.publicUrl);
  const answerFor = async (browser: TestBrowser, account?: Account) =>
    (await provider.visit((await browser.mutate('auth.startSso')).data.url, account)).search;
  async function signIn(account?: Account, browser = browserAt(server.url), procedure = 'auth.finishSso') {
    return { browser, ...(await browser.mutate(procedure, { query: await answerFor(browser, account) })) };
  }
  return { provider, server, answerFor, signIn };
}

test('signs a person in behind a TLS proxy, and records how', async () => {
  const box = createSandbox();
  const proxy = await startTlsProxy(box.root);
  const { server, signIn } = await start({ publicUrl: proxy.url }, box);
  proxy.forwardTo(server.url);

  const { browser, headers } = await signIn(DEVELOPER, browserAt(proxy.url, { ca: proxy.ca }));
  expect(headers['set-cookie']![0]).toMatch(/HttpOnly; Secure; SameSite=Strict/);
  expect(await browser.user()).toMatchObject({ email: 'developer@example.com', role: 'operator' });

  const call = await server.agent.submit('git_branch', { name: 'topic' });
  const { data } = await browser.mutate('calls.approve', { id: call.id, digest: call.plan.digest });
  expect(data.url).toBe(`${proxy.url}/calls/${call.id}`);
  expect(data.decisions).toMatchObject([{ by: 'developer@example.com', via: 'oidc' }]);
});

test('the highest role of the groups counts, afresh at each sign-in', async () => {
  const { signIn } = await start();
  const first = await signIn({ ...DEVELOPER, groups: ['security', 'platform', 'developers'] });
  expect((await first.browser.user()).role).toBe('admin');
  await signIn({ ...DEVELOPER, groups: ['security'] });
  expect((await first.browser.user()).role).toBe('auditor');
});

test('there is no role by default, and losing the last group ends every session and token', async () => {
  const { server, signIn } = await start();
  for (const groups of [undefined, [], ['Developers', 'admin']]) {
    expect((await signIn({ ...DEVELOPER, groups })).message).toMatch(/None of your groups/);
  }
  expect((await server.admin.ok('GET', '/people')).items).toHaveLength(1);

  const { browser } = await signIn(DEVELOPER);
  expect((await browser.mutate('people.createToken', { label: 'long', days: 90 })).message).toMatch(/within 30 days/);
  const script = apiFor(server.url, (await browser.mutate('people.createToken', { label: 'ci', days: 7 })).data.token);
  await script.ok('GET', '/calls');
  await signIn({ ...DEVELOPER, groups: [] });
  expect(await browser.user()).toBeNull();
  expect((await script.request('GET', '/calls')).status).toBe(401);
  expect(await server.services.directory.activeApprovers()).toEqual(new Set(['admin@example.com']));
  expect(await eventsOf(server, 'sign-in.failed')).toHaveLength(4);
});

test('the subject identifies a person, and an email never does', async () => {
  const { server, signIn } = await start();
  await signIn(DEVELOPER);
  await server.admin.ok('POST', '/people', { email: 'invited@example.com', role: 'admin' });
  for (const email of [DEVELOPER.email, 'admin@example.com', 'invited@example.com']) {
    const { browser, message } = await signIn({ ...DEVELOPER, sub: 'u-2', email });
    expect(message).toMatch(/Another account has the address/);
    expect(await browser.user()).toBeNull();
  }
  const unverified = await signIn({ ...DEVELOPER, sub: 'u-3', email: 'new@example.com', email_verified: false });
  expect(unverified.message).toMatch(/no verified email/);

  const renamed = await signIn({ ...DEVELOPER, email: 'admin@example.com' });
  expect(await renamed.browser.user()).toMatchObject({ email: 'developer@example.com', role: 'operator' });
});

test('the same subject at another issuer is another person', async () => {
  const { server, signIn } = await start();
  await signIn(DEVELOPER);
  const other = await startProvider();
  onTestFinished(other.stop);
  other.register(server.url);
  await server.restart(() => Object.assign(server.settings, other.settings));

  const browser = browserAt(server.url);
  const { search } = await other.visit((await browser.mutate('auth.startSso')).data.url, DEVELOPER);
  expect((await browser.mutate('auth.finishSso', { query: search })).message).toMatch(/Another account/);
});

test("the provider's answer works once, and only in the browser that asked", async () => {
  const { server, answerFor } = await start();
  const [asking, other] = [browserAt(server.url), browserAt(server.url)];
  const query = await answerFor(asking, DEVELOPER);
  expect((await other.mutate('auth.finishSso', { query })).message).toMatch(/not begun in this browser/);

  const injected = new URLSearchParams(query);
  injected.set('state', new URL((await other.mutate('auth.startSso')).data.url).searchParams.get('state')!);
  expect((await other.mutate('auth.finishSso', { query: `${injected}` })).message).toMatch(/did not sign you in/);
  expect(await other.user()).toBeNull();

  const fresh = await answerFor(asking, DEVELOPER);
  expect((await asking.mutate('auth.finishSso', { query: fresh })).status).toBe(200);
  expect((await asking.mutate('auth.finishSso', { query: fresh })).status).toBe(403);
});

test('an admin can disable a person, but not overrule their groups or give them a password', async () => {
  const { server, signIn } = await start();
  await signIn(DEVELOPER);
  const change = (what: string, body = {}) =>
    server.admin.request('POST', `/people/developer@example.com/${what}`, body);
  expect((await change('role', { role: 'admin' })).status).toBe(400);
  expect((await change('link')).status).toBe(400);
  await change('disable');
  expect((await signIn(DEVELOPER)).message).toBe('Your account is disabled.');
});

test('a person with a password can switch, unless that would cost the last admin', async () => {
  const { server, signIn } = await start();
  const browser = await join(server, 'lead@example.com', 'admin');
  await server.admin.ok('DELETE', '/people/admin@example.com');
  expect((await signIn(DEVELOPER, browser, 'auth.switchToSso')).refusal).toBe('last-admin');

  const lead = { ...DEVELOPER, groups: ['platform'] };
  expect((await signIn(lead, browser, 'auth.switchToSso')).status).toBe(200);
  expect(await (await signIn(lead)).browser.user()).toMatchObject({ email: 'lead@example.com', via: 'oidc' });
  expect((await browserAt(server.url).signIn('lead@example.com')).status).toBe(401);
});

test('the provider may demote the last admin, which does not revive the set-up link', async () => {
  const { server, signIn } = await start();
  await signIn({ ...DEVELOPER, groups: ['platform'] });
  await server.admin.ok('DELETE', '/people/admin@example.com');
  expect((await (await signIn(DEVELOPER)).browser.user()).role).toBe('operator');
  const input = { token: server.services.sessions.setupSecret, email: 'late@example.com', password: 'long enough' };
  expect((await browserAt(server.url).mutate('auth.setup', input)).status).toBe(403);
});

test('a refusal by the provider, and a provider that is down, are named', async () => {
  const { provider, server, signIn } = await start();
  expect((await signIn(undefined)).message).toMatch(/did not sign you in: access_denied/);
  await server.restart(provider.stop);
  const reply = await browserAt(server.url).mutate('auth.startSso');
  expect(reply.status).toBe(503);
  expect(reply.message).toMatch(/identity provider at .* cannot be used/);
});

const WHOLE = { oidcIssuer: 'https://id.example.com', oidcClientId: 'countersign', oidcRoles: 'a=admin' };

test.each([
  [{ oidcRoles: undefined }, /needs all of/],
  [{ oidcIssuer: 'http://id.example.com' }, /must start with https/],
  [{ oidcRoles: 'a=owner' }, /GROUP=ROLE/],
  [{ oidcRoles: 'a=opertor,b=admin' }, /GROUP=ROLE/],
  [{ oidcRoles: 'a=admin,b' }, /GROUP=ROLE/],
])('the settings %o stop the start', (settings, message) => {
  expect(() => singleSignOnOf(settingsSchema.parse({ ...WHOLE, ...settings }))).toThrow(message);
});

test('a group may be an LDAP name or hold spaces', async () => {
  const { signIn } = await start({ oidcRoles: 'CN=Git,OU=Teams,DC=example = Admin, Release Team=operator' });
  const roleOf = async (group: string) => (await (await signIn({ ...DEVELOPER, groups: [group] })).browser.user()).role;
  expect(await roleOf('CN=Git,OU=Teams,DC=example')).toBe('admin');
  expect(await roleOf('Release Team')).toBe('operator');
});
