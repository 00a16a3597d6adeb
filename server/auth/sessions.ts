import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import type { AuditLog } from '../audit/log';
import type { Transaction } from '../audit/transaction';
import { Refusal } from '../errors';
import { sha256 } from '../json';
import { checkPassword, hashPassword } from './passwords';
import { actorOf, type Person } from './principal';
import { issueToken, newSecret } from './tokens';
import { addUser } from './users';

export const SESSION_SECONDS = 14 * 24 * 3600;

interface Credentials {
  email: string;
  password: string;
}

export function startSession(transaction: Transaction, user: { id: string; email: string }, via: string) {
  const expiresAt = new Date(transaction.now.getTime() + SESSION_SECONDS * 1000);
  const holder = { id: user.id, name: user.email };
  return issueToken(transaction, { kind: 'user', name: user.email, via }, { kind: 'session', via, holder, expiresAt });
}

/** Signing in and out with a password, and making the first admin. Each way in returns the session's secret. */
export class Sessions {
  readonly setupSecret = newSecret();
  private readonly triesByEmail = new RateLimiterMemory({ points: 5, duration: 60 });
  private readonly triesByAddress = new RateLimiterMemory({ points: 30, duration: 60 });

  constructor(private readonly log: AuditLog) {}

  async needsSetup(queries = this.log.queries): Promise<boolean> {
    return !(await queries.user.findFirst({ where: { role: 'admin' }, select: { id: true } }));
  }

  async setUp(secret: string, { email, password }: Credentials): Promise<string> {
    const spent = new Refusal(
      'forbidden',
      'This set-up link is used or out of date. Sign in, or use the link that the server printed last.',
    );
    if (sha256(secret) !== sha256(this.setupSecret)) throw spent;
    const passwordHash = await hashPassword(password);
    return this.log.write(async (transaction) => {
      if (!(await this.needsSetup(transaction.queries))) throw spent;
      const actor = { kind: 'user', name: email, via: 'setup-link' } as const;
      return startSession(
        transaction,
        await addUser(transaction, actor, { email, role: 'admin', passwordHash }),
        'password',
      );
    });
  }

  async signIn({ email, password }: Credentials, address: string): Promise<string> {
    // Counted before the check, so that parallel guesses get no more tries than serial ones.
    await Promise.all([this.triesByEmail.consume(email), this.triesByAddress.consume(address)]).catch(
      ({ msBeforeNext }: RateLimiterRes) => {
        const seconds = Math.ceil(msBeforeNext / 1000);
        throw new Refusal('too-many-requests', `Too many failed sign-ins. Try again in ${seconds} seconds.`, seconds);
      },
    );
    const user = await this.log.queries.user.findUnique({ where: { email } });
    if (!(await checkPassword(password, user?.passwordHash)) || !user || user.disabledAt) {
      // An unknown address is left out: it may be a password typed into the wrong field.
      const actor = { kind: 'user', name: user?.email ?? 'unknown', via: 'password' } as const;
      await this.log.write((transaction) => transaction.append({ type: 'sign-in.failed', actor, data: { address } }));
      throw new Refusal('unauthenticated', 'The email or the password is wrong.');
    }
    await Promise.all([this.triesByEmail.delete(email), this.triesByAddress.reward(address)]);
    return this.log.write((transaction) => startSession(transaction, user, 'password'));
  }

  async signOut(person: Person): Promise<void> {
    await this.log.write(async (transaction) => {
      const { count } = await transaction.queries.token.deleteMany({ where: { id: person.tokenId, kind: 'session' } });
      if (count > 0)
        transaction.append({ type: 'session.ended', actor: actorOf(person), data: { id: person.tokenId } });
    });
  }
}
