import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';

const INLINE_SCRIPT = /<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs;

/** One exported page shows every call. The id is also dropped from the `.txt` files that Next's router asks for. */
const CALL_ID = /^\/calls\/[\w-]+(?=$|[/?]|\.txt)/;

function contentSecurityPolicy(dir: string): string {
  const hashes = readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.html'))
    .flatMap((name) => [...readFileSync(join(dir, name), 'utf8').matchAll(INLINE_SCRIPT)])
    .map(([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`);
  return [
    "default-src 'self'",
    `script-src 'self' ${[...new Set(hashes)].join(' ')}`,
    // Dialogs, toasts and charts position themselves with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Serves the console's static export. Nothing is read before the first request. */
export function serveConsole(dir: string): (request: IncomingMessage, response: ServerResponse) => void {
  const files = sirv(dir, {
    // Looks each file up when it is asked for, so a rebuild cannot leave the server with a stale listing.
    dev: true,
    etag: true,
    setHeaders(response, pathname) {
      if (pathname.startsWith('/_next/static/')) {
        response.setHeader('Cache-Control', 'public, max-age=31536000, immutable');
      }
    },
    onNoMatch(_request, response) {
      response.writeHead(404, { 'Content-Type': 'text/html;charset=utf-8' });
      response.end(readFileSync(join(dir, '404.html')));
    },
  });
  let build: { time: number; policy: string } | undefined;

  return (request, response) => {
    const time = statSync(join(dir, '404.html'), { throwIfNoEntry: false })?.mtimeMs;
    if (time === undefined) {
      response.writeHead(503, { 'Content-Type': 'text/plain;charset=utf-8' });
      response.end('The console is not built. Run `npm run build`.\n');
      return;
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      response.writeHead(405, { Allow: 'GET, HEAD' }).end();
      return;
    }
    if (build?.time !== time) build = { time, policy: contentSecurityPolicy(dir) };
    response.setHeader('Content-Security-Policy', build.policy);
    response.setHeader('X-Content-Type-Options', 'nosniff');
    // No file here needs ranges, and sirv throws on one that ends before it starts.
    delete request.headers.range;
    request.url = request.url?.replace(CALL_ID, '/calls');
    files(request, response);
  };
}
