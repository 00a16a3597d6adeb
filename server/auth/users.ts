import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { AuditLog } from '../audit/log';
import type { Transaction } from '../audit/transaction';
import type { Queries } from '../db/database';
import type { User } from '../db/generated/sqlite/client';
import { Refusal } from '../errors';
import { actorOf, type Person } from './principal';
import { hasRole, type Role } from './roles';
import { issueToken } from './tokens';

export type { User };

/** The provider is asked only at sign-in, so this bounds how long a token outlives a person's place in a group. */
const MAX_SSO_TOKEN_DAYS = 30;

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, 'This is not an email address');

export async function requireUser(queries: Queries, email: string): Promise<User> {
  const user = await queries.user.findUnique({ where: { email } });
  if (!user) throw new Refusal('not-found', `There is no user ${email}.`);
  return user;
}

export async function requireEnabledUser(queries: Queries, email: string): Promise<User> {
  const user = await requireUser(queries, email);
  if (user.disabledAt) throw new Refusal('invalid-params', `${email} is disabled. Enable them first.`);
  return user;
}

/** Writes for a person, unless they have lost their access since the request began. */
export function writeAs<Result>(
  log: AuditLog,
  person: Person,
  work: (transaction: Transaction, actor: Actor) => Promise<Result>,
): Promise<Result> {
  return log.write(async (transaction) => {
    const token = await transaction.queries.token.findUnique({
      where: { id: person.tokenId },
      include: { user: true },
    });
    if (!hasRole(token?.user?.role ?? null, person.role)) throw new Refusal('forbidden', 'Your access has changed.');
    return work(transaction, actorOf(person));
  });
}

export async function addUser(
  transaction: Transaction,
  actor: Actor,
  user: { email: string; role: Role; passwordHash?: string; invited?: boolean; identity?: string },
): Promise<User> {
  const { passwordHash, ...shown } = user;
  if (await transaction.queries.user.findUnique({ where: { email: user.email } })) {
    throw new Refusal('already-exists', `${user.email} is already a user.`);
  }
  transaction.append({ type: 'user.added', actor, data: shown });
  return transaction.queries.user.create({ data: { id: randomUUID(), createdAt: transaction.now, ...user } });
}

/**
 * Ends every session and link, since whoever knew the old password may hold one. A person has a password or single
 * sign-on, never both: a password would outlast their removal at the provider.
 */
export async function setPassword(transaction: Transaction, actor: Actor, email: string, passwordHash: string) {
  const { queries } = transaction;
  const { id } = await requireUser(queries, email);
  await queries.token.deleteMany({ where: { userId: id, kind: { in: ['session', 'link'] } } });
  transaction.append({ type: 'user.password-changed', actor, data: { email } });
  return queries.user.update({ where: { id }, data: { passwordHash, invited: false, identity: null } });
}

export async function issuePersonalToken(
  transaction: Transaction,
  actor: Actor,
  { email, ...options }: { email: string; label?: string; days?: number },
): Promise<string> {
  const { id, identity } = await requireEnabledUser(transaction.queries, email);
  if (identity && (options.days ?? Infinity) > MAX_SSO_TOKEN_DAYS) {
    throw new Refusal('invalid-params', `With single sign-on, a token must expire within ${MAX_SSO_TOKEN_DAYS} days.`);
  }
  return issueToken(transaction, actor, { kind: 'personal', via: 'token', holder: { id, name: email }, ...options });
}
