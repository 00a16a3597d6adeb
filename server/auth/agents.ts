import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Queries } from '../db/database';
import type { Agent as AgentRow } from '../db/generated/sqlite/client';
import { Refusal } from '../errors';
import { issueToken } from './tokens';
import { emailSchema, requireUser } from './users';

const absolutePath = z
  .string()
  .max(4096)
  .regex(/^\P{Cc}*$/u, 'A path cannot hold control characters')
  .refine(path.isAbsolute, 'Give an absolute path');

export const newAgentSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .regex(/^[a-z0-9][\w.-]{0,63}$/i, 'Use up to 64 letters, digits, dots, dashes and underscores'),
  repo: absolutePath.optional().describe('The repository for calls that name none'),
  root: absolutePath.optional().describe('The only folder that the agent may reach'),
  maps: z
    .array(z.strictObject({ agentPath: absolutePath, serverPath: absolutePath }))
    .max(32)
    .optional(),
  owner: emailSchema.optional(),
});
export type NewAgent = z.infer<typeof newAgentSchema>;

export interface Agent {
  kind: 'agent';
  id: string;
  name: string;
  repo?: string;
  root?: string;
  maps: NonNullable<NewAgent['maps']>;
  owner?: string;
  createdAt: string;
  revokedAt?: string;
}

export const agentOf = (row: AgentRow): Agent => ({
  kind: 'agent',
  id: row.id,
  name: row.name,
  repo: row.repo ?? undefined,
  root: row.root ?? undefined,
  maps: JSON.parse(row.maps),
  owner: row.owner ?? undefined,
  createdAt: row.createdAt.toISOString(),
  revokedAt: row.revokedAt?.toISOString(),
});

export const listAgents = async (queries: Queries): Promise<Agent[]> =>
  (await queries.agent.findMany({ orderBy: { name: 'asc' } })).map(agentOf);

/** Returns a new token. An agent of that name keeps its other tokens and the settings that are not given. */
export async function saveAgent(transaction: Transaction, actor: Actor, agent: NewAgent): Promise<string> {
  const { queries } = transaction;
  const { name } = agent;
  if (agent.owner) await requireUser(queries, agent.owner);
  const settings = { ...agent, maps: agent.maps && JSON.stringify(agent.maps), revokedAt: null };
  const existing = await queries.agent.findUnique({ where: { name } });
  const { id } = existing
    ? await queries.agent.update({ where: { name }, data: settings })
    : await queries.agent.create({
        data: { id: randomUUID(), createdAt: transaction.now, ...settings, maps: settings.maps ?? '[]' },
      });
  transaction.append({ type: existing ? 'agent.changed' : 'agent.added', actor, data: { id, ...agent } });
  return issueToken(transaction, actor, { kind: 'agent', via: 'token', holder: { id, name } });
}

export async function addAgent(transaction: Transaction, actor: Actor, agent: NewAgent): Promise<string> {
  // A revoked agent keeps its name: a newcomer must not inherit its folders and its calls.
  const existing = await transaction.queries.agent.findUnique({ where: { name: agent.name } });
  if (existing) {
    const which = existing.revokedAt ? 'a revoked agent' : 'an agent';
    throw new Refusal('already-exists', `There is already ${which} named ${agent.name}. Choose another name.`);
  }
  return saveAgent(transaction, actor, agent);
}

export async function requireAgent(queries: Queries, name: string): Promise<Agent> {
  const row = await queries.agent.findUnique({ where: { name } });
  if (!row) throw new Refusal('not-found', `There is no agent named ${name}.`);
  return agentOf(row);
}

/** Ends the agent's tokens. `revokeAgent` also ends its calls and grants. */
export async function markRevoked(transaction: Transaction, actor: Actor, name: string): Promise<void> {
  const { id } = await requireAgent(transaction.queries, name);
  await transaction.queries.agent.update({ where: { id }, data: { revokedAt: transaction.now } });
  await transaction.queries.token.deleteMany({ where: { agentId: id } });
  transaction.append({ type: 'agent.revoked', actor, data: { id, name } });
}
