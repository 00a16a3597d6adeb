import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Queries } from '../db/database';
import { Refusal } from '../errors';
import type { Role } from './roles';
import { issueToken } from './tokens';

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, 'This is not an email address');

export async function requireUser(queries: Queries, email: string) {
  const user = await queries.user.findUnique({ where: { email } });
  if (!user) throw new Refusal('not-found', `There is no user ${email}.`);
  return user;
}

export async function addUser(
  transaction: Transaction,
  actor: Actor,
  user: { email: string; role: Role; passwordHash?: string },
) {
  const { email, role } = user;
  if (await transaction.queries.user.findUnique({ where: { email } })) {
    throw new Refusal('already-exists', `${email} is already a user.`);
  }
  transaction.append({ type: 'user.added', actor, data: { email, role } });
  return transaction.queries.user.create({ data: { id: randomUUID(), createdAt: transaction.now, ...user } });
}

/** Also signs the person out everywhere: whoever knew the old password may hold a session. */
export async function setPassword(transaction: Transaction, actor: Actor, email: string, passwordHash: string) {
  const { id } = await requireUser(transaction.queries, email);
  await transaction.queries.user.update({ where: { id }, data: { passwordHash } });
  await transaction.queries.token.deleteMany({ where: { userId: id, kind: 'session' } });
  transaction.append({ type: 'user.password-changed', actor, data: { email } });
}

export async function issuePersonalToken(
  transaction: Transaction,
  actor: Actor,
  { email, ...options }: { email: string; label?: string; expiresAt?: Date },
): Promise<string> {
  const { id } = await requireUser(transaction.queries, email);
  return issueToken(transaction, actor, { kind: 'personal', via: 'token', holder: { id, name: email }, ...options });
}
