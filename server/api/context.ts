import type { IncomingMessage, ServerResponse } from 'node:http';
import { parse, serialize } from 'cookie';
import type { Principal } from '../auth/principal';
import { SESSION_SECONDS } from '../auth/sessions';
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

export function createContext(services: Services, request: IncomingMessage, response: ServerResponse): Context {
  const { authorization, cookie, origin } = request.headers;
  const identify = async () => {
    if (authorization) return services.directory.authenticate(authorization.replace(/^Bearer +/i, ''), 'header');
    // A browser names its origin on every request that can change something, and `checkOrigin` has vetted it.
    const session = (request.method === 'GET' || origin) && parse(cookie ?? '')[cookieName(services)];
    return session ? services.directory.authenticate(session, 'cookie') : undefined;
  };
  return { services, request, response, identify };
}

export function setSessionCookie({ services, request, response }: Context, secret: string | null): void {
  const cookie = serialize(cookieName(services), secret ?? '', {
    httpOnly: true,
    sameSite: 'strict',
    path: '/api',
    secure: (request.headers.origin ?? services.publicUrl).startsWith('https:'),
    maxAge: secret ? SESSION_SECONDS : 0,
  });
  response.appendHeader('Set-Cookie', cookie);
}
