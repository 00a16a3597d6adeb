import { once } from 'node:events';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { selfSigned } from '../../git/testing/servers-http';

/** Ends TLS and rewrites Host, as nginx does by default. */
export async function startTlsProxy(folder: string) {
  const { cert, key } = selfSigned(folder);
  const proxy = createServer({ cert, key }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());

  function forwardTo(backend: string) {
    proxy.on('request', (request, response) => {
      const hops = [request.headers['x-forwarded-for'], request.socket.remoteAddress].filter(Boolean).join(', ');
      const headers = { ...request.headers, host: new URL(backend).host, 'x-forwarded-for': hops };
      request.pipe(
        forward(backend + request.url, { method: request.method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
        ),
      );
    });
  }

  return { url: `https://127.0.0.1:${(proxy.address() as AddressInfo).port}`, ca: cert, forwardTo };
}
