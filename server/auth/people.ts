import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Queries } from '../db/database';
import { Refusal } from '../errors';
import { ROLES, type Role } from './roles';
import { requireUser, type User } from './users';

export const personSchema = z.object({
  email: z.string(),
  role: z.enum(ROLES).nullable().describe('Null once the identity provider has stopped giving them one'),
  state: z.enum(['active', 'invited', 'disabled']),
  sso: z.boolean().describe('They sign in by single sign-on, and their groups decide their role'),
  createdAt: z.iso.datetime(),
});
export type ListedPerson = z.infer<typeof personSchema>;

function stateOf({ disabledAt, invited }: User): ListedPerson['state'] {
  if (disabledAt) return 'disabled';
  return invited ? 'invited' : 'active';
}

const listed = (user: User): ListedPerson => ({
  email: user.email,
  role: user.role as Role | null,
  state: stateOf(user),
  sso: Boolean(user.identity),
  createdAt: user.createdAt.toISOString(),
});

export const listPeople = async (queries: Queries): Promise<ListedPerson[]> =>
  (await queries.user.findMany({ orderBy: { email: 'asc' } })).map(listed);

/** Writes run one at a time, so two admins cannot each count on the other. */
export async function requireAnotherAdmin(queries: Queries, user: User): Promise<void> {
  if (user.role !== 'admin' || stateOf(user) !== 'active') return;
  const where = { role: 'admin', disabledAt: null, invited: false, id: { not: user.id } };
  if (await queries.user.findFirst({ where })) return;
  throw new Refusal('last-admin', `${user.email} is the last admin. Make somebody else an admin first.`);
}

/** An admin has seen the links that they made, and could come back through one. */
const withdrawLinksBy = (queries: Queries, { email }: User) =>
  queries.token.deleteMany({ where: { kind: 'link', issuedBy: email } });

async function endAccess(queries: Queries, user: User): Promise<void> {
  await queries.token.deleteMany({ where: { userId: user.id } });
  await withdrawLinksBy(queries, user);
}

/** Applies a role without asking whether it may be changed. */
export async function assignRole(transaction: Transaction, actor: Actor, user: User, role: Role | null): Promise<User> {
  const { queries } = transaction;
  if (role === user.role) return user;
  await (role ? withdrawLinksBy(queries, user) : endAccess(queries, user));
  transaction.append({ type: 'user.role-changed', actor, data: { email: user.email, role, previousRole: user.role } });
  return queries.user.update({ where: { id: user.id }, data: { role } });
}

export async function changeRole(transaction: Transaction, actor: Actor, email: string, role: Role) {
  const user = await requireUser(transaction.queries, email);
  if (user.identity) {
    throw new Refusal('invalid-params', `${email} uses single sign-on. Change their groups at the identity provider.`);
  }
  if (role !== 'admin') await requireAnotherAdmin(transaction.queries, user);
  return listed(await assignRole(transaction, actor, user, role));
}

export async function setDisabled(transaction: Transaction, actor: Actor, email: string, disabled: boolean) {
  const { queries, now } = transaction;
  const user = await requireUser(queries, email);
  if (disabled === Boolean(user.disabledAt)) return listed(user);
  if (disabled) {
    await requireAnotherAdmin(queries, user);
    await endAccess(queries, user);
  }
  transaction.append({ type: disabled ? 'user.disabled' : 'user.enabled', actor, data: { email } });
  return listed(await queries.user.update({ where: { email }, data: { disabledAt: disabled ? now : null } }));
}

export async function removePerson(transaction: Transaction, actor: Actor, email: string): Promise<void> {
  const { queries } = transaction;
  const user = await requireUser(queries, email);
  await requireAnotherAdmin(queries, user);
  await endAccess(queries, user);
  await queries.user.delete({ where: { email } });
  transaction.append({ type: 'user.removed', actor, data: { email, previousRole: user.role } });
}
