import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';

export const ALL_AGENTS = '*';

export async function pause(transaction: Transaction, actor: Actor, agent: string): Promise<void> {
  const { pause } = transaction.queries;
  if (await pause.findUnique({ where: { agent } })) return;
  await pause.create({ data: { agent, pausedBy: actor.name, pausedAt: transaction.now } });
  transaction.append({ type: 'pause.started', actor, data: { agent } });
}

export async function resume(transaction: Transaction, actor: Actor, agent: string): Promise<void> {
  const { count } = await transaction.queries.pause.deleteMany({ where: { agent } });
  if (count > 0) transaction.append({ type: 'pause.ended', actor, data: { agent } });
}
