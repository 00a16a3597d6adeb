import { createHmac, randomBytes } from 'node:crypto';
import type { Configuration } from 'openid-client';
import { messageOf, Refusal, SetupError } from '../errors';
import type { Settings } from '../settings';
import { ROLES, type Role } from './roles';
import type { Claims } from './sso-accounts';

const TIMEOUT_SECONDS = 10;
const DISCOVERY_KEPT_MS = 10 * 60_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

interface Provider {
  issuer: URL;
  clientId: string;
  clientSecret?: string;
  scope: string;
  groupsClaim: string;
  roles: { group: string; role: Role }[];
}

/** Undefined if no provider is configured. */
export function singleSignOnOf(settings: Settings): SingleSignOn | undefined {
  const { oidcIssuer, oidcClientId: clientId, oidcClientSecret: clientSecret, oidcRoles } = settings;
  if (!(oidcIssuer || clientId || clientSecret || oidcRoles)) return undefined;
  if (!oidcIssuer || !clientId || !oidcRoles) {
    throw new SetupError('Single sign-on needs all of --oidc-issuer, --oidc-client-id and --oidc-roles.');
  }
  const issuer = new URL(oidcIssuer);
  if (issuer.protocol !== 'https:' && !LOOPBACK.test(issuer.hostname)) {
    throw new SetupError('--oidc-issuer must start with https://, unless the provider is on this machine.');
  }
  const { oidcScopes: scope, oidcGroupsClaim: groupsClaim } = settings;
  return new SingleSignOn({ issuer, clientId, clientSecret, scope, groupsClaim, roles: parseRoles(oidcRoles) });
}

/** A group ends at the first `=ROLE`, so it may be an LDAP name with commas and equals signs of its own. */
function parseRoles(text: string): Provider['roles'] {
  const pairs = [...text.matchAll(new RegExp(`\\s*(.+?)\\s*=\\s*(${ROLES.join('|')})\\s*(?:,\\s*|$)`, 'giy'))];
  const misspelt = pairs.some(([, group = '']) => group.includes(',') && !/^(cn|ou|uid)=/i.test(group));
  if (misspelt || pairs.map(([pair]) => pair).join('') !== text) {
    throw new SetupError(`--oidc-roles must be GROUP=ROLE,GROUP=ROLE, each role one of ${ROLES.join(', ')}.`);
  }
  return pairs.map(([, group = '', role = '']) => ({ group, role: role.toLowerCase() as Role }));
}

/**
 * The secrets of one sign-in all follow from the browser's session key. So only the browser that began it can finish
 * it, on any host, and nothing rests on a cookie, which another port of this machine could plant.
 */
function flowOf(key: string, id: string) {
  const derive = (purpose: string) => createHmac('sha256', key).update(`${purpose} ${id}`).digest('base64url');
  return { state: `${id}.${derive('state')}`, nonce: derive('nonce'), verifier: derive('verifier') };
}

/** OpenID Connect's code flow. The provider sends the browser back to `redirectUri`, a page of the console. */
export class SingleSignOn {
  private discovered: { config: Promise<Configuration>; at: number } | undefined;

  constructor(private readonly provider: Provider) {}

  async authorizationUrl(redirectUri: string, key: string): Promise<string> {
    const [oidc, config] = await Promise.all([import('openid-client'), this.configuration()]);
    const { state, nonce, verifier } = flowOf(key, randomBytes(16).toString('hex'));
    return oidc.buildAuthorizationUrl(config, {
      redirect_uri: redirectUri,
      scope: this.provider.scope,
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  /** `answer` is the redirect URI with the query that the provider added. */
  async claimsFrom(answer: URL, key: string): Promise<Claims> {
    const given = answer.searchParams.get('state') ?? '';
    const flow = flowOf(key, given.split('.')[0] ?? '');
    if (given !== flow.state) throw new Refusal('forbidden', 'This sign-in was not begun in this browser. Try again.');
    const claims = await this.exchange(answer, flow, await this.configuration()).catch((error) => {
      const reason = error.error_description ?? error.error ?? messageOf(error);
      throw new Refusal('forbidden', `The identity provider did not sign you in: ${reason}`);
    });
    const groups = [claims[this.provider.groupsClaim]].flat();
    const mapped = this.provider.roles.filter(({ group }) => groups.includes(group)).map(({ role }) => role);
    return {
      identity: JSON.stringify([claims.iss, claims.sub]),
      email: String(claims.email_verified) === 'false' ? undefined : claims.email,
      role: ROLES.findLast((role) => mapped.includes(role)) ?? null,
    };
  }

  private async exchange(answer: URL, { state, nonce, verifier }: ReturnType<typeof flowOf>, config: Configuration) {
    const oidc = await import('openid-client');
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await oidc.authorizationCodeGrant(config, answer, checks);
    const claims = tokens.claims();
    if (!claims) throw new Error('it sent no ID token');
    // Many providers leave the email and the groups out of the ID token.
    const isWhole = claims.email !== undefined && claims[this.provider.groupsClaim] !== undefined;
    if (isWhole || !config.serverMetadata().userinfo_endpoint) return claims;
    return { ...(await oidc.fetchUserInfo(config, tokens.access_token, claims.sub)), ...claims };
  }

  private configuration(): Promise<Configuration> {
    if (this.discovered && Date.now() - this.discovered.at < DISCOVERY_KEPT_MS) return this.discovered.config;
    const config = discover(this.provider).catch((error) => {
      this.discovered = undefined;
      const reason = messageOf(error.cause instanceof Error ? error.cause : error);
      throw new Refusal('unavailable', `The identity provider at ${this.provider.issuer} cannot be used: ${reason}`);
    });
    this.discovered = { config, at: Date.now() };
    return config;
  }
}

async function discover({ issuer, clientId, clientSecret }: Provider): Promise<Configuration> {
  const oidc = await import('openid-client');
  const authenticate: ReturnType<typeof oidc.None> = (server, ...rest) => {
    // Basic is what a provider must take if it names no method, and what clients are registered with by default.
    const takesBasic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
    const method = takesBasic ? oidc.ClientSecretBasic : oidc.ClientSecretPost;
    return (clientSecret ? method(clientSecret) : oidc.None())(server, ...rest);
  };
  const execute = issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
  return oidc.discovery(issuer, clientId, undefined, authenticate, { execute, timeout: TIMEOUT_SECONDS });
}
