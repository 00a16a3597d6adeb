import type { Actor } from '../audit/event';
import { type Agent, markRevoked } from '../auth/agents';
import { actorOf, type Person } from '../auth/principal';
import { Refusal } from '../errors';
import { type GrantTerms, grantFrom } from '../rules/grants';
import type { Rule } from '../rules/rule';
import { addRule, listRules, removeRule } from '../rules/rulebook';
import { ONE_PERSON } from '../rules/ruling';
import type { Gate } from './gate';
import { agentBehind, rulingFor } from './planning';
import type { CallRecord } from './record';
import { isHeld } from './standing';
import { canMove, type Status } from './status';
import { approversOf, cancelled, decisionBy, hasExpired, REVOKED, ruled } from './steps';
import type { Change } from './store';

function requireMove(record: CallRecord, to: Status): void {
  if (!canMove(record.status, to)) throw new Refusal('already-decided', `The call is already ${record.status}.`);
}

interface Approval {
  id: string;
  digest: string;
  comment?: string;
}

/** Checks an approval against the rules as they are now, and gives the change that records it. */
async function approvalBy(gate: Gate, person: Person, { id, digest, comment }: Approval): Promise<Change> {
  const seen = await gate.store.get(id);
  const owner = (await agentBehind(gate, seen))?.owner;
  const current = seen.plan && (await rulingFor(gate, seen, seen.plan));
  // A rule that has come to deny the call does so in the check before it runs.
  const ruling = current?.effect === 'ask' ? current : ONE_PERSON;
  return (record, { now }) => {
    requireMove(record, 'approved');
    if (hasExpired(record, now)) throw new Refusal('already-decided', 'The call has expired.');
    if (record.plan?.digest !== digest) {
      throw new Refusal('plan-changed', 'That digest is not of the current plan. Review the plan and approve again.');
    }
    if (ruling.notOwner && person.email === owner) {
      throw new Refusal(
        'forbidden',
        "A rule says that the agent's owner may not approve this call. Ask another operator.",
      );
    }
    const approvers = approversOf(record.decisions);
    if (approvers.includes(person.email) && approvers.length < ruling.approvals) {
      throw new Refusal('already-decided', 'You have approved this call already; it needs another person.');
    }
    const decisions = [...record.decisions, decisionBy(person, { verdict: 'approve', digest, comment }, now)];
    const patch = { ruling, ...ruled(ruling, digest, decisions, now) };
    return [{ name: patch.status === 'pending' ? 'approval-added' : undefined, actor: actorOf(person), patch }];
  };
}

export async function approve(gate: Gate, person: Person, approval: Approval): Promise<CallRecord> {
  return gate.store.change(approval.id, await approvalBy(gate, person, approval));
}

/** Approves a call and grants more of its kind, both or neither. */
export async function approveAndGrant(gate: Gate, person: Person, input: Approval & GrantTerms): Promise<Rule> {
  const approval = await approvalBy(gate, person, input);
  return gate.log.write(async (transaction) => {
    const { id, plan, repo, undoOf, ...call } = await gate.store.changeIn(transaction, input.id, approval);
    if (!plan || !repo || undoOf) throw new Refusal('invalid-params', "A grant is made from an agent's call.");
    return addRule(transaction, actorOf(person), grantFrom({ ...call, plan, repo }, input, transaction.now), id);
  });
}

export async function deny(gate: Gate, person: Person, { id, reason }: { id: string; reason?: string }) {
  const isPaused = await isHeld(gate, await gate.store.get(id));
  return gate.store.change(id, (record, { now }) => {
    // The first decision stands. Only a pause, which holds approved calls back, gives people a second look.
    if (record.status === 'approved' && !isPaused)
      throw new Refusal('already-decided', 'The call is already approved.');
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

/** Ends the agent's tokens, its grants and all its calls that have not started, in one commit. */
export function revokeAgent({ log, store }: Pick<Gate, 'log' | 'store'>, actor: Actor, name: string): Promise<void> {
  return log.write(async (transaction) => {
    await markRevoked(transaction, actor, name);
    for (const rule of await listRules(transaction.queries))
      if (rule.fromCall && rule.agent === name) await removeRule(transaction, actor, rule);
    const where = { agent: name, status: { in: ['pending', 'approved'] } };
    for (const { id } of await transaction.queries.call.findMany({ where, select: { id: true } })) {
      await store.changeIn(transaction, id, () => [{ actor, patch: REVOKED }]);
    }
  });
}
