import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http';
import { Refusal } from '../errors';
import { packagePath } from '../package-root';
import { serveConsole } from './console-files';
import { createContext } from './context';
import { serveHealth } from './health';
import { sendRefusal } from './http';
import { originCheck } from './origin';
import { refusalOf } from './refusals';
import { REST_PREFIX, serveRest } from './rest';
import { appRouter } from './router';
import type { Services } from './services';

const TRPC_PREFIX = '/api/trpc/';
const MAX_TRPC_BATCH = 100;

const SAFE_HEADERS = new Map([
  ['X-Content-Type-Options', 'nosniff'],
  ['X-Frame-Options', 'DENY'],
  ['Referrer-Policy', 'same-origin'],
  ['Content-Security-Policy', "default-src 'none'; frame-ancestors 'none'"],
]);

export function createHandler(services: Services): RequestListener {
  const checkOrigin = originCheck(services.publicUrl, services.settings.host);
  const consoleFiles = serveConsole(packagePath('out'));

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, pathname = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(request.url ?? '') ?? [];
    const context = createContext(services, request, response);
    response.setHeaders(SAFE_HEADERS);
    checkOrigin(request);
    if (!/^\/(api\/|mcp$|healthz$|metrics$)/.test(pathname)) return consoleFiles(request, response);
    response.setHeader('Cache-Control', 'no-store');
    if (pathname.startsWith(REST_PREFIX)) return serveRest(context, pathname, query);
    if (pathname === '/mcp') return (await import('./mcp/endpoint')).serveMcp(context);
    if (pathname === '/healthz') return serveHealth(context);
    if (pathname === '/metrics') return (await import('./metrics')).serveMetrics(context);
    if (!pathname.startsWith(TRPC_PREFIX))
      throw new Refusal('not-found', `There is no such route. REST is under ${REST_PREFIX}.`);
    return nodeHTTPRequestHandler({
      router: appRouter,
      req: request,
      res: response,
      path: pathname.slice(TRPC_PREFIX.length),
      createContext: () => context,
      maxBodySize: services.limits.maxBodyBytes,
      maxBatchSize: MAX_TRPC_BATCH,
    });
  }

  return (request, response) =>
    route(request, response).catch((error) => {
      const refusal = refusalOf(error);
      const isLogged = error?.cause instanceof Refusal;
      if (refusal.status >= 500 && !isLogged && !request.socket.destroyed)
        services.logger.error({ err: error }, 'a request failed');
      sendRefusal(response, refusal);
    });
}
