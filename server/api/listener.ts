import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError, systemErrorCode } from '../errors';
import type { Settings } from '../settings';

const LAST_ANSWERS_MS = 2000;
/** Room for every agent to come back at once after a restart. */
const BACKLOG = 4096;

export interface Listener {
  port: number;
  /** The origin that links are made with. */
  publicUrl: string;
  /** Call it before anything is awaited: a request that arrives earlier is never answered. */
  serve(handler: RequestListener): void;
  refuseNewConnections(): void;
  /** Gives the requests that have no answer yet a moment, then cuts every connection, feeds and downloads too. */
  close(): Promise<void>;
}

export async function listen(settings: Pick<Settings, 'port' | 'host' | 'publicUrl'>): Promise<Listener> {
  const { host } = settings;
  // Longer than the minute for which proxies keep an idle connection.
  const http = createServer({ keepAliveTimeout: 65_000 });
  await once(http.listen({ port: settings.port, host, backlog: BACKLOG }), 'listening').catch((error) => {
    throw new SetupError(
      systemErrorCode(error) === 'EADDRINUSE'
        ? `Port ${settings.port} is taken. Stop what uses it, or choose another with --port.`
        : `Cannot listen on ${host}:${settings.port} (${messageOf(error)}). Choose another --host or --port.`,
    );
  });
  const { port } = http.address() as AddressInfo;
  const open = new Set<ServerResponse>();
  return {
    port,
    publicUrl: settings.publicUrl ?? localUrl(host, port),
    serve(handler) {
      http.on('request', (request, response) => {
        open.add(response.once('close', () => open.delete(response)));
        if (!http.listening) response.setHeader('Connection', 'close');
        handler(request, response);
      });
    },
    refuseNewConnections: () => void http.close(),
    async close() {
      http.close();
      const answered = [...open].filter((response) => !isStream(response)).map((response) => once(response, 'close'));
      await Promise.race([Promise.allSettled(answered), sleep(LAST_ANSWERS_MS, undefined, { ref: false })]);
      http.closeAllConnections();
    },
  };
}

const isStream = (response: ServerResponse) => response.headersSent && !response.writableEnded;

function localUrl(host: string, port: number): string {
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}
