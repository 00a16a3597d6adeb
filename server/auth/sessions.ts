import type { AuditLog } from '../audit/log';
import type { Transaction } from '../audit/transaction';
import { Refusal } from '../errors';
import { sha256 } from '../json';
import { holderOfLink } from './password-links';
import { checkPassword, hashPassword } from './passwords';
import { actorOf, type Person } from './principal';
import { type Source, Throttle } from './throttle';
import { issueToken, newSecret } from './tokens';
import { addUser, setPassword, type User, writeAs } from './users';

/** Single sign-on is repeated daily, because that is when the provider gets to say who still belongs. */
export const SESSION_DAYS = { password: 14, oidc: 0.5 };

export interface Browser extends Source {
  /** The half of a session that the console keeps in its own origin's storage. */
  key: string;
}

interface Credentials {
  email: string;
  password: string;
}

/** Cookies go to every port of a host, an agent's dev server included, so a session is a cookie and a key together. */
export const sessionSecret = (cookie: string, key: string): string => `${cookie}.${key}`;

/** Returns the cookie. */
export async function startSession(transaction: Transaction, user: User, via: 'password' | 'oidc', { key }: Browser) {
  const { id, email: name } = user;
  const cookie = newSecret();
  await transaction.queries.user.update({ where: { id }, data: { knownBrowser: sha256(key) } });
  const request = { kind: 'session', via, holder: { id, name }, days: SESSION_DAYS[via] } as const;
  await issueToken(transaction, { kind: 'user', name, via }, request, sessionSecret(cookie, key));
  return cookie;
}

/** Every way in by password. Each returns the new session's cookie. */
export class Sessions {
  readonly setupSecret = newSecret();
  private isSetupSpent = false;
  private readonly throttle = new Throttle();

  constructor(private readonly log: AuditLog) {
    log.subscribe(({ type, data }) => {
      this.isSetupSpent ||= type.startsWith('user.') && (data.role === 'admin' || data.previousRole === 'admin');
    });
  }

  async needsSetup(queries = this.log.queries): Promise<boolean> {
    return !this.isSetupSpent && !(await queries.user.findFirst({ where: { role: 'admin' }, select: { id: true } }));
  }

  async setUp(secret: string, { email, password }: Credentials, browser: Browser): Promise<string> {
    const spent = new Refusal(
      'forbidden',
      'This set-up link is used or out of date. Sign in, or use the link that the server printed last.',
    );
    if (sha256(secret) !== sha256(this.setupSecret)) throw spent;
    const passwordHash = await hashPassword(password);
    return this.log.write(async (transaction) => {
      if (!(await this.needsSetup(transaction.queries))) throw spent;
      const actor = { kind: 'user', name: email, via: 'setup-link' } as const;
      const admin = await addUser(transaction, actor, { email, role: 'admin', passwordHash });
      return startSession(transaction, admin, 'password', browser);
    });
  }

  async signIn(credentials: Credentials, browser: Browser): Promise<string> {
    const wrong = new Refusal('unauthenticated', 'The email or the password is wrong.');
    const checked = await this.check(credentials, browser);
    if (!checked) throw wrong;
    return this.log.write(async (transaction) => {
      const { id, passwordHash } = checked;
      // The check took a while, in which the person may have been disabled or given a new password.
      const user = await transaction.queries.user.findFirst({ where: { id, passwordHash, disabledAt: null } });
      if (!user) throw wrong;
      return startSession(transaction, user, 'password', browser);
    });
  }

  async redeemLink(secret: string, password: string, browser: Browser): Promise<string> {
    // Asked twice: first to spare the cost of hashing for a bad link, then so that only one request can use it.
    await holderOfLink(this.log.queries, secret);
    const passwordHash = await hashPassword(password);
    return this.log.write(async (transaction) => {
      const { email } = await holderOfLink(transaction.queries, secret);
      const user = await setPassword(transaction, { kind: 'user', name: email, via: 'link' }, email, passwordHash);
      return startSession(transaction, user, 'password', browser);
    });
  }

  async changePassword(person: Person, passwords: { current: string; password: string }, browser: Browser) {
    const { email } = person;
    if (!(await this.check({ email, password: passwords.current }, browser))) {
      throw new Refusal('invalid-params', 'The current password is wrong.');
    }
    const passwordHash = await hashPassword(passwords.password);
    return writeAs(this.log, person, async (transaction, actor) =>
      startSession(transaction, await setPassword(transaction, actor, email, passwordHash), 'password', browser),
    );
  }

  async signOut(person: Person): Promise<void> {
    const { tokenId: id } = person;
    await this.log.write(async (transaction) => {
      const { count } = await transaction.queries.token.deleteMany({ where: { id, kind: 'session' } });
      if (count > 0) transaction.append({ type: 'session.ended', actor: actorOf(person), data: { id } });
    });
  }

  private async check({ email, password }: Credentials, { key, ...source }: Browser): Promise<User | undefined> {
    const user = await this.log.queries.user.findUnique({ where: { email } });
    const uncount = await this.throttle.count(email, source, user?.knownBrowser === sha256(key));
    if ((await checkPassword(password, user?.passwordHash)) && user?.role && !user.disabledAt) {
      await uncount();
      return user;
    }
    // An unknown address is left out: it may be a password typed into the wrong field.
    const actor = { kind: 'user', name: user?.email ?? 'unknown', via: 'password' } as const;
    await this.log.write((transaction) => transaction.append({ type: 'sign-in.failed', actor, data: source }));
    return undefined;
  }
}
