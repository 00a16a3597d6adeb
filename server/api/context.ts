import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { parse, serialize } from 'cookie';
import type { Principal } from '../auth/principal';
import { type Browser, SESSION_DAYS, sessionSecret } from '../auth/sessions';
import { Refusal } from '../errors';
import type { Services } from './services';

export interface Context {
  services: Services;
  request: IncomingMessage;
  response: ServerResponse;
  /** Who sent the request, as of now: a long request asks again. */
  identify(): Promise<Principal | undefined>;
}

/** Cookies ignore ports, so two servers on one machine need different names. */
const cookieName = ({ publicUrl }: Services) => `countersign_${new URL(publicUrl).port || 'session'}`;

/** The live feed and downloads cannot send a header, so a GET may carry the key in its query. */
function sessionKeyOf({ headers, method, url = '' }: IncomingMessage): string | undefined {
  const inQuery = method === 'GET' ? /[?&]sessionKey=(\w+)/.exec(url)?.[1] : undefined;
  return /^[0-9a-f]{64}$/.exec(String(headers['x-session-key'] ?? inQuery))?.[0];
}

export function createContext(services: Services, request: IncomingMessage, response: ServerResponse): Context {
  const identify = async () => {
    // Any other scheme is meant for a proxy in front.
    const token = /^Bearer +(.*)/i.exec(request.headers.authorization ?? '')?.[1];
    if (token) return services.directory.authenticate(token, 'header');
    const [cookie, key] = [parse(request.headers.cookie ?? '')[cookieName(services)], sessionKeyOf(request)];
    return cookie && key ? services.directory.authenticate(sessionSecret(cookie, key), 'cookie') : undefined;
  };
  return { services, request, response, identify };
}

/** The browser that wants a session. */
export function browserOf({ services, request }: Context): Browser {
  const key = sessionKeyOf(request);
  if (!key) throw new Refusal('invalid-params', 'Sessions are for the console. A script uses a personal token.');
  const peer = request.socket.remoteAddress ?? '';
  // A proxy appends its client; what stands before that came from the client itself.
  const forwarded = String(request.headers['x-forwarded-for']).split(',').at(-1)?.trim() ?? '';
  return { key, peer, address: services.settings.publicUrl && isIP(forwarded) ? forwarded : peer };
}

export function setSessionCookie({ services, request, response }: Context, value: string | null): void {
  const cookie = serialize(cookieName(services), value ?? '', {
    httpOnly: true,
    sameSite: 'strict',
    path: '/api',
    secure: (request.headers.origin ?? services.publicUrl).startsWith('https:'),
    maxAge: value ? SESSION_DAYS.password * 86_400 : 0,
  });
  response.appendHeader('Set-Cookie', cookie);
}
