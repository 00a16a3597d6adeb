import { expect, test } from 'vitest';
import { send } from '../auth/testing/browser';
import { startTestServer } from '../testing/server';

const PUBLIC_URL = 'https://gate.example.com';
const ROUTES = ['/', '/healthz', '/api/v1/calls', '/api/trpc/auth.state', '/mcp', '/metrics'];

async function start() {
  const { url, admin } = await startTestServer({ publicUrl: PUBLIC_URL });
  const get = (route: string, headers = {}) =>
    send(url + route, { headers: { authorization: `Bearer ${admin.token}`, ...headers } });
  return { url, get };
}

test('answers only to names that no outsider can point at it', async () => {
  const { get } = await start();
  for (const host of ['gate.example.com', 'GATE.example.com:443', 'localhost:4180', '[::1]:4180', '192.0.2.7']) {
    expect((await get('/api/v1/calls', { host })).status, host).toBe(200);
  }
  for (const host of ['rebound.example.org', 'localhost.example.org', '127.0.0.1.example.org:4180']) {
    for (const route of ROUTES) expect((await get(route, { host })).text, host + route).toMatch(/does not answer to/);
  }
});

test('refuses pages of other origins, another port of this machine among them', async () => {
  const { url, get } = await start();
  for (const origin of [url, PUBLIC_URL]) expect((await get('/api/v1/calls', { origin })).status).toBe(200);
  for (const origin of ['http://127.0.0.1:3000', 'http://gate.example.com', 'https://example.org', 'null']) {
    for (const route of ROUTES) {
      const { status, headers } = await get(route, { origin });
      expect([status, headers['access-control-allow-origin']], origin + route).toEqual([403, undefined]);
    }
  }
});

test('no answer can be framed or sniffed, or lets a page run foreign script', async () => {
  const { get } = await start();
  for (const route of [...ROUTES, '/sign-in', '/missing', '/api/missing']) {
    const { headers } = await get(route);
    expect(headers, route).toMatchObject({ 'x-frame-options': 'DENY', 'x-content-type-options': 'nosniff' });
    expect(headers['content-security-policy'], route).toMatch(/^default-src '(none|self)'.*frame-ancestors 'none'/);
    expect(headers['content-security-policy'], route).not.toMatch(/script-src[^;]*unsafe/);
  }
});
