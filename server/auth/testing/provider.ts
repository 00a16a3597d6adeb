import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'countersign', client_secret: 'a-secret-of-the-client' };
const HOUR = 3600;

export type Account = { sub: string; email?: string; email_verified?: boolean; groups?: string[] };

/** A real OpenID provider on loopback. Whoever comes to its sign-in page is taken for `account`, or refused without one. */
export async function startProvider() {
  const http = createServer().listen(0, '127.0.0.1');
  await once(http, 'listening');
  const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const state = { account: undefined as Account | undefined };

  function register(serverUrl: string) {
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${serverUrl}/sso`] }],
      claims: { email: ['email', 'email_verified'], profile: ['groups'] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      cookies: { keys: ['a-key-for-cookies'] },
      jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
      ttl: { AccessToken: HOUR, Grant: HOUR, IdToken: HOUR, Interaction: HOUR, Session: HOUR },
      findAccount: (_context, accountId) => ({ accountId, claims: () => state.account }),
    });
    const serve = provider.callback();
    http.on('request', async (request, response) => {
      if (!request.url!.startsWith('/interaction/')) return serve(request, response);
      const accountId = state.account?.sub;
      if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope('openid email profile');
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    });
  }

  /** Follows the provider's redirects, as a browser would, up to the one that leads back to the server. */
  async function visit(authorizationUrl: string, account: Account | undefined): Promise<URL> {
    state.account = account;
    const cookies = new Set<string>();
    let url = new URL(authorizationUrl);
    while (url.origin === issuer) {
      const reply = await fetch(url, { redirect: 'manual', headers: { cookie: [...cookies].join('; ') } });
      if (!reply.headers.has('location')) throw new Error(`The provider answered: ${await reply.text()}`);
      for (const cookie of reply.headers.getSetCookie()) cookies.add(cookie.split(';')[0]);
      url = new URL(reply.headers.get('location')!, url);
    }
    return url;
  }

  return {
    state,
    register,
    visit,
    settings: {
      oidcIssuer: issuer,
      oidcClientId: CLIENT.client_id,
      oidcClientSecret: CLIENT.client_secret,
      oidcRoles: 'security=auditor,developers=operator,platform=admin',
    },
    stop: () => void http.close().closeAllConnections(),
  };
}
