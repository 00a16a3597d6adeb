import type { Actor } from '../audit/event';
import type { AuditLog } from '../audit/log';
import type { Transaction } from '../audit/transaction';
import { Refusal } from '../errors';
import { assignRole, requireAnotherAdmin } from './people';
import type { Person } from './principal';
import type { Role } from './roles';
import { type Browser, startSession } from './sessions';
import { addUser, emailSchema, requireUser, type User, writeAs } from './users';

/** What the identity provider says of a person. */
export interface Claims {
  /** Issuer and subject. Only this tells people apart: an email can change hands, or be claimed by anyone. */
  identity: string;
  email: unknown;
  role: Role | null;
}

const NO_ROLE = 'None of your groups has a role here. Ask an admin for access.';

const actorNamed = (name: string): Actor => ({ kind: 'user', name, via: 'oidc' });

/** Returns the session's cookie. A person who is turned away is recorded, and loses the role that they had. */
export async function signInBySso(log: AuditLog, claims: Claims, browser: Browser): Promise<string> {
  const outcome = await log.write(async (transaction) => {
    const email = emailSchema.safeParse(claims.email).data;
    const user = await admit(transaction, claims, email);
    if (typeof user !== 'string') return startSession(transaction, user, 'oidc', browser);
    const data = { identity: claims.identity, address: browser.address, reason: user };
    transaction.append({ type: 'sign-in.failed', actor: actorNamed(email ?? 'unknown'), data });
    return new Refusal('forbidden', user);
  });
  if (outcome instanceof Refusal) throw outcome;
  return outcome;
}

/** The account, or why there is none. It keeps its first email, which names the person in the log and in rules. */
async function admit(transaction: Transaction, { identity, role }: Claims, email?: string): Promise<User | string> {
  const { queries } = transaction;
  const known = await queries.user.findUnique({ where: { identity } });
  if (known) await assignRole(transaction, actorNamed(known.email), known, role);
  if (!role) return NO_ROLE;
  if (known) return known.disabledAt ? 'Your account is disabled.' : known;
  if (!email) return 'The identity provider gave no verified email address for you.';
  if (await queries.user.findUnique({ where: { email } })) {
    return `Another account has the address ${email}. If it is yours, sign in to it and switch to single sign-on in Settings.`;
  }
  return addUser(transaction, actorNamed(email), { email, role, identity });
}

/** Ties an identity to the account of a person who has just proved to hold both. Their password and tokens end. */
export function switchToSso(log: AuditLog, person: Person, { identity, role }: Claims, browser: Browser) {
  return writeAs(log, person, async (transaction, actor) => {
    const { queries } = transaction;
    const user = await requireUser(queries, person.email);
    const holder = await queries.user.findUnique({ where: { identity } });
    if (!role) throw new Refusal('forbidden', NO_ROLE);
    if (holder) throw new Refusal('already-exists', `That identity already signs in as ${holder.email}.`);
    if (role !== 'admin') await requireAnotherAdmin(queries, user);
    await queries.user.update({ where: { id: user.id }, data: { identity, passwordHash: null } });
    await queries.token.deleteMany({ where: { userId: user.id } });
    transaction.append({ type: 'user.switched-to-sso', actor, data: { email: user.email, identity } });
    return startSession(transaction, await assignRole(transaction, actor, user, role), 'oidc', browser);
  });
}
