import type { Planned } from '../tools/toolbox';
import type { Gate } from './gate';
import { asToolError, propose, toolRequestOf } from './planning';
import type { CallRecord } from './record';
import { failed, just, type NextSteps, type Proposal, proposed, ruled, voidApprovals } from './steps';

/** Back to pending with the new plan, and on from there if a rule decides it. */
const replanned =
  (proposal: Proposal): NextSteps =>
  (transaction, current) => {
    const decisions = voidApprovals(current.decisions);
    const reopened = { status: 'pending', previousPlan: current.plan, decisions, decidedAt: null } as const;
    const step = { name: 'replanned', patch: { ...proposed(proposal, transaction), ...reopened } };
    const byRule = ruled(proposal.ruling, proposal.plan.digest, decisions, transaction.now);
    return byRule.status === 'pending' ? [step] : [step, { patch: byRule }];
  };

/** Plans a recorded call again. `change` is what must be recorded if planning failed or the digest differs. */
export async function withFreshPlan<Result>(
  gate: Gate,
  record: CallRecord,
  work: (planned: Planned | undefined, change: NextSteps | undefined) => Promise<Result>,
): Promise<Result> {
  const request = await toolRequestOf(gate, record);
  let planned: Planned | undefined;
  let change: NextSteps | undefined;
  try {
    planned = await gate.toolbox.plan(...request);
    if (planned.digest !== record.plan?.digest) change = replanned(await propose(gate, record, planned));
  } catch (error) {
    change = just(failed(asToolError(gate, record.id, error)));
  }
  return work(planned, change).finally(() => void planned?.release());
}
