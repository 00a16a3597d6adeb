import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { Refusal } from '../errors';

/** Names that no outside DNS can point at us. The last two are how containers reach their host. */
const LOCAL_NAMES = ['localhost', 'host.docker.internal', 'host.containers.internal'];

/** Refuses pages of other sites, and names that a rebinding DNS server could have aimed here. */
export function originCheck(publicUrl: string, listenHost: string): (request: IncomingMessage) => void {
  const names = new Set([...LOCAL_NAMES, new URL(publicUrl).hostname, listenHost.toLowerCase()]);
  return ({ headers: { host = '', origin } }) => {
    const name = host.toLowerCase().replace(/:\d+$/, '');
    if (!names.has(name) && !isIP(name.replace(/^\[(.*)\]$/, '$1'))) {
      throw new Refusal(
        'forbidden',
        `This server does not answer to the host "${host}". Start it with --public-url to use that name.`,
      );
    }
    if (origin !== undefined && origin !== publicUrl && origin !== `http://${host}`) {
      throw new Refusal(
        'forbidden',
        `Requests from ${origin} are not accepted. If that is this server's address, set --public-url.`,
      );
    }
  };
}
