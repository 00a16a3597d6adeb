import type { Actor } from '../audit/event';
import { type Agent, markRevoked } from '../auth/agents';
import { actorOf, type Person } from '../auth/principal';
import { Refusal } from '../errors';
import type { Gate } from './gate';
import { agentBehind } from './planning';
import type { CallRecord } from './record';
import { canMove, type Status } from './status';
import { approversOf, cancelled, decisionBy, hasExpired, REVOKED, ruled } from './steps';

function requireMove(record: CallRecord, to: Status): void {
  if (!canMove(record.status, to)) throw new Refusal('already-decided', `The call is already ${record.status}.`);
}

export async function approve(gate: Gate, person: Person, input: { id: string; digest: string; comment?: string }) {
  const { id, digest, comment } = input;
  const owner = (await agentBehind(gate, await gate.store.get(id)))?.owner;
  return gate.store.change(id, (record, { now }) => {
    const { ruling } = record;
    requireMove(record, 'approved');
    if (hasExpired(record, now)) throw new Refusal('already-decided', 'The call has expired.');
    if (!ruling || record.plan?.digest !== digest) {
      throw new Refusal('plan-changed', 'That digest is not of the current plan. Review the plan and approve again.');
    }
    if (ruling.notOwner && person.email === owner) {
      throw new Refusal(
        'forbidden',
        "A rule says that the agent's owner may not approve this call. Ask another operator.",
      );
    }
    if (approversOf(record.decisions).includes(person.email)) {
      throw new Refusal('already-decided', 'You have approved this call already; it needs another person.');
    }
    const decisions = [...record.decisions, decisionBy(person, { verdict: 'approve', digest, comment }, now)];
    const patch = ruled(ruling, digest, decisions, now);
    return [{ name: patch.status === 'pending' ? 'approval-added' : undefined, actor: actorOf(person), patch }];
  });
}

export function deny(gate: Gate, person: Person, { id, reason }: { id: string; reason?: string }) {
  return gate.store.change(id, (record, { now }) => {
    requireMove(record, 'denied');
    const decision = decisionBy(person, { verdict: 'deny', digest: record.plan?.digest ?? '', comment: reason }, now);
    const message = reason ? `Denied by the operator: ${reason}` : 'Denied by the operator. Do not retry it unchanged.';
    const patch = {
      decisions: [...record.decisions, decision],
      decidedAt: decision.at,
      error: { code: 'denied', message },
    };
    return [{ actor: actorOf(person), patch: { status: 'denied', ...patch } }];
  });
}

export function cancel(gate: Gate, agent: Agent, id: string) {
  return gate.store.change(id, (record) => {
    requireMove(record, 'cancelled');
    return [{ actor: actorOf(agent), patch: cancelled('The agent withdrew the call.') }];
  });
}

/** Asks the host that runs a network call to end it. A local write is quick, and would be torn. */
export function stop(gate: Gate, person: Person, id: string) {
  return gate.store.change(id, (record) => {
    if (record.status !== 'running') throw new Refusal('already-decided', `The call is ${record.status}, not running.`);
    if (record.actionClass !== 'vcs.remote') throw new Refusal('invalid-params', 'Only a network call can be stopped.');
    return [{ name: 'stop-requested', actor: actorOf(person), patch: { stopRequestedBy: person.email } }];
  });
}

/** Ends the agent's tokens and all its calls that have not started, in one commit. */
export function revokeAgent({ log, store }: Pick<Gate, 'log' | 'store'>, actor: Actor, name: string): Promise<void> {
  return log.write(async (transaction) => {
    await markRevoked(transaction, actor, name);
    const where = { agent: name, status: { in: ['pending', 'approved'] } };
    for (const { id } of await transaction.queries.call.findMany({ where, select: { id: true } })) {
      await store.changeIn(transaction, id, () => [{ actor, patch: REVOKED }]);
    }
  });
}
