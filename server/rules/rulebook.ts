import { randomBytes } from 'node:crypto';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Queries } from '../db/database';
import { Refusal } from '../errors';
import { canonicalJson } from '../json';
import { redactJson } from '../redact';
import { type Definition, definitionOf, hasLapsed, type Rule } from './rule';

/** The rules and grants in force. */
export async function listRules(queries: Queries): Promise<Rule[]> {
  // An operator's grant is their approval given ahead, so it falls when they may no longer approve.
  const approvers = await queries.user.findMany({
    where: { disabledAt: null, role: { not: 'auditor' } },
    select: { email: true },
  });
  const rows = await queries.rule.findMany({
    where: { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
    orderBy: { position: 'asc' },
  });
  const standing = rows.filter(({ fromCall, author }) => !fromCall || approvers.some(({ email }) => email === author));
  return standing.map(({ id, definition, fromCall, author, createdAt }) => ({
    id,
    ...JSON.parse(definition),
    ...(fromCall && { fromCall }),
    author,
    createdAt: createdAt.toISOString(),
  }));
}

/** What an admin wrote, as opposed to the grants that operators made from calls. */
export const writtenRules = async (queries: Queries): Promise<Rule[]> =>
  (await listRules(queries)).filter(({ fromCall }) => !fromCall);

export async function requireRule(queries: Queries, id: string): Promise<Rule> {
  const rule = (await listRules(queries)).find((candidate) => candidate.id === id);
  if (!rule) throw new Refusal('not-found', `There is no rule ${id}. A grant is gone once it has expired.`);
  return rule;
}

export async function addRule(
  transaction: Transaction,
  actor: Actor,
  given: Definition,
  fromCall?: string,
): Promise<Rule> {
  const { queries, now } = transaction;
  const definition = redactJson(given);
  if (hasLapsed(definition, now.getTime())) throw new Refusal('invalid-params', 'expiresAt: That time has passed.');
  const id = randomBytes(6).toString('hex');
  const rule = { id, ...definition, ...(fromCall && { fromCall }), author: actor.name, createdAt: now.toISOString() };
  const { seq } = transaction.append({ type: 'rule.added', actor, data: { rule } });
  const expiresAt = definition.expiresAt && new Date(definition.expiresAt);
  await queries.rule.create({
    data: {
      id,
      position: seq,
      definition: JSON.stringify(definition),
      expiresAt,
      fromCall,
      author: actor.name,
      createdAt: now,
    },
  });
  return rule;
}

export async function removeRule(transaction: Transaction, actor: Actor, rule: Rule): Promise<Rule> {
  await transaction.queries.rule.delete({ where: { id: rule.id } });
  transaction.append({ type: 'rule.removed', actor, data: { rule } });
  return rule;
}

/** What must go and come for the written rules to be `wanted`. A rule that stays the same keeps its id and author. */
export function differenceOf(current: Rule[], wanted: Definition[]): { added: Definition[]; removed: Rule[] } {
  const live = wanted.filter((definition) => !hasLapsed(definition, Date.now()));
  const wantedByText = new Map(live.map((definition) => [canonicalJson(definition), definition]));
  const removed = current.filter((rule) => !wantedByText.delete(canonicalJson(definitionOf(rule))));
  return { added: [...wantedByText.values()], removed };
}

export async function replaceRules(transaction: Transaction, actor: Actor, wanted: Definition[]) {
  const difference = differenceOf(await writtenRules(transaction.queries), wanted);
  for (const rule of difference.removed) await removeRule(transaction, actor, rule);
  for (const definition of difference.added) await addRule(transaction, actor, definition);
  return difference;
}
