import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serveConsole } from './console-files';

const EXPORT = {
  'index.html': '<script src="/a.js"></script><script>start()</script>inbox',
  '404.html': 'not found',
  'calls.html': 'call page',
  'calls.txt': 'call payload',
  'calls/__next._tree.txt': 'call tree',
  '_next/static/a1b2.js': 'asset',
};

async function serve(files: Record<string, string>) {
  const dir = mkdtempSync(join(tmpdir(), 'console-'));
  const write = (entries: Record<string, string>) => {
    for (const [name, text] of Object.entries(entries)) {
      mkdirSync(dirname(join(dir, 'out', name)), { recursive: true });
      writeFileSync(join(dir, 'out', name), text);
    }
  };
  write(files);
  const server = createServer(serveConsole(join(dir, 'out'))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    rmSync(dir, { recursive: true });
  });
  const { port } = server.address() as AddressInfo;
  return { write, get: (path: string, init?: RequestInit) => fetch(`http://127.0.0.1:${port}${path}`, init) };
}

test.each([
  ['/calls/01J-x_9', 'call page'],
  ['/calls/01J-x_9?from=slack', 'call page'],
  ['/calls/01J-x_9.txt?_rsc=1', 'call payload'],
  ['/calls/01J-x_9/__next._tree.txt', 'call tree'],
  ['/calls/__next._tree.txt', 'call tree'],
])('%s is answered by the one call page', async (path, body) => {
  const { get } = await serve(EXPORT);
  expect(await (await get(path)).text()).toBe(body);
});

test('inline scripts are allowed by hash alone, and framing is not', async () => {
  const { get } = await serve(EXPORT);
  const policy = (await get('/')).headers.get('content-security-policy')!.split('; ');
  expect(policy).toContain(`script-src 'self' 'sha256-${createHash('sha256').update('start()').digest('base64')}'`);
  expect(policy).toContain("frame-ancestors 'none'");
});

test('hashed assets are cached for good and pages are not', async () => {
  const { get } = await serve(EXPORT);
  expect((await get('/_next/static/a1b2.js')).headers.get('cache-control')).toContain('immutable');
  expect((await get('/')).headers.get('cache-control')).toBe('no-cache');
});

test.each(['/nothing', '/_next/static/gone.js', '/%00', '/%E0%A4%A'])('%s gets the 404 page', async (path) => {
  const response = await (await serve(EXPORT)).get(path);
  expect([response.status, await response.text()]).toEqual([404, 'not found']);
});

test('a backwards range gets the whole file, and a POST is refused', async () => {
  const { get } = await serve(EXPORT);
  expect(await (await get('/calls.txt', { headers: { range: 'bytes=5-2' } })).text()).toBe('call payload');
  expect((await get('/', { method: 'POST' })).status).toBe(405);
});

test('an unbuilt console says how to build it, and works once it is built', async () => {
  const { get, write } = await serve({});
  const response = await get('/');
  expect(response.status).toBe(503);
  expect(await response.text()).toContain('npm run build');
  write(EXPORT);
  expect((await get('/')).status).toBe(200);
});
