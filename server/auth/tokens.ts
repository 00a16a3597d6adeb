import { randomBytes, randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Queries } from '../db/database';
import { Refusal } from '../errors';
import { sha256 } from '../json';
import { actorOf, type Person } from './principal';

const PREFIX = 'csign_';
const DAY_MS = 86_400_000;

export const labelSchema = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,80}$/u, 'Give one line of up to 80 characters');

export interface TokenRequest {
  kind: 'agent' | 'personal' | 'session' | 'link';
  via: string;
  holder: { id: string; name: string };
  label?: string;
  /** Without it the token never expires. */
  days?: number;
}

export const newSecret = (): string => PREFIX + randomBytes(32).toString('hex');

/** Returns the secret, which is never seen again. */
export async function issueToken(
  transaction: Transaction,
  actor: Actor,
  { holder, days, ...request }: TokenRequest,
  secret = newSecret(),
): Promise<string> {
  const { queries, now } = transaction;
  const expiresAt = days ? new Date(now.getTime() + days * DAY_MS) : undefined;
  const fields = { id: randomUUID(), ...request, expiresAt };
  const owner = request.kind === 'agent' ? { agentId: holder.id } : { userId: holder.id };
  await queries.token.deleteMany({ where: { ...owner, expiresAt: { lte: now } } });
  await queries.token.create({
    data: { hash: sha256(secret), createdAt: now, issuedBy: actor.name, ...fields, ...owner },
  });
  const type = request.kind === 'session' ? 'session.started' : 'token.issued';
  transaction.append({ type, actor, data: { holder: holder.name, ...fields } });
  return secret;
}

/** An admin oversees everybody's. */
const personalTokensOf = ({ id, role }: Person) => ({ kind: 'personal', userId: role === 'admin' ? undefined : id });

export async function listPersonalTokens(queries: Queries, person: Person) {
  const rows = await queries.token.findMany({
    where: { ...personalTokensOf(person), OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
    include: { user: true },
    orderBy: { createdAt: 'desc' },
  });
  return rows.map(({ id, label, user, createdAt, expiresAt }) => ({
    id,
    label,
    holder: user?.email ?? '',
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
  }));
}

export async function revokePersonalToken(transaction: Transaction, person: Person, id: string): Promise<void> {
  const { token } = transaction.queries;
  const row = await token.findFirst({ where: { id, ...personalTokensOf(person) }, include: { user: true } });
  if (!row) throw new Refusal('not-found', `There is no personal token ${id}.`);
  await token.delete({ where: { id } });
  const data = { id, holder: row.user?.email, label: row.label };
  transaction.append({ type: 'token.revoked', actor: actorOf(person), data });
}
