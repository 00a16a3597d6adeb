import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Queries } from '../db/database';
import { Refusal } from '../errors';
import { sha256 } from '../json';
import type { Role } from './roles';
import { issueToken } from './tokens';
import { addUser, requireEnabledUser, type User } from './users';

const INVITE_DAYS = 7;
const RESET_DAYS = 1;

/** Returns the secret of a link with which the person can set a password, once. It replaces any earlier link. */
export async function issuePasswordLink(transaction: Transaction, actor: Actor, email: string): Promise<string> {
  const { id, invited, identity } = await requireEnabledUser(transaction.queries, email);
  if (identity) throw new Refusal('invalid-params', `${email} uses single sign-on and has no password here.`);
  await transaction.queries.token.deleteMany({ where: { userId: id, kind: 'link' } });
  const days = invited ? INVITE_DAYS : RESET_DAYS;
  return issueToken(transaction, actor, { kind: 'link', via: 'link', holder: { id, name: email }, days });
}

export async function invite(transaction: Transaction, actor: Actor, person: { email: string; role: Role }) {
  await addUser(transaction, actor, { ...person, invited: true });
  return issuePasswordLink(transaction, actor, person.email);
}

export async function holderOfLink(queries: Queries, secret: string): Promise<User> {
  const where = { hash: sha256(secret), kind: 'link', expiresAt: { gt: new Date() } };
  const link = await queries.token.findFirst({ where, include: { user: true } });
  if (!link?.user) throw new Refusal('not-found', 'This link is used or out of date. Ask an admin for a new one.');
  return link.user;
}
