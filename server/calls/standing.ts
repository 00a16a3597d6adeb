import type { Gate } from './gate';
import { agentBehind, rulingFor } from './planning';
import type { CallRecord, Patch } from './record';
import { approversOf, EXPIRED, hasExpired, REVOKED, ruled, voidApprovals } from './steps';

/** An undo is an operator's own act: pausing or revoking the agent, often just before, must not block it. */
export const isHeld = async (gate: Gate, call: Pick<CallRecord, 'agent' | 'undoOf'>): Promise<boolean> =>
  !call.undoOf && gate.policy.isPaused(call.agent);

export const isRevoked = async (gate: Gate, call: Pick<CallRecord, 'agent' | 'undoOf'>): Promise<boolean> =>
  !call.undoOf && Boolean((await gate.directory.agent(call.agent))?.revokedAt);

/** Checks all that may have changed since an approval. The answer's status is `running` if the call may start. */
export async function recheck(gate: Gate, record: CallRecord): Promise<Patch | 'held'> {
  const { plan, decisions } = record;
  const now = new Date();
  if (!plan) throw new Error(`Call ${record.id} was approved without a plan`);
  await gate.log.catchUp();
  if (hasExpired(record, now)) return EXPIRED;
  if (await isRevoked(gate, record)) return REVOKED;
  if (await isHeld(gate, record)) return 'held';

  const ruling = await rulingFor(gate, record, plan);
  const active = await gate.directory.activeApprovers();
  const barred = ruling.notOwner ? (await agentBehind(gate, record))?.owner : undefined;
  const standing = approversOf(decisions).filter((email) => active.has(email) && email !== barred);
  const sameRule = ruling.effect === record.ruling?.effect && ruling.rule?.id === record.ruling.rule?.id;
  const enoughPeople = ruling.effect !== 'deny' && standing.length >= ruling.approvals;
  if (enoughPeople || (sameRule && ruling.effect === 'allow')) return { status: 'running' };

  const outcome = { ruling, ...ruled(ruling, plan.digest, voidApprovals(decisions, standing), now) };
  return outcome.status === 'approved' ? { ...outcome, status: 'running' } : outcome;
}
