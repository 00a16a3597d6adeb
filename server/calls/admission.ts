import type { Actor } from '../audit/event';
import { Refusal, type ToolError } from '../errors';
import type { Planned, Site, ToolRequest } from '../tools/toolbox';
import type { Decision } from './call';
import type { Gate } from './gate';
import { asToolError, propose } from './planning';
import type { CallRecord, Opening } from './record';
import type { Runner } from './runner';
import { isHeld, isRevoked } from './standing';
import { failed, type Proposal, proposed, ruled, systemActor } from './steps';

/** A call on its way into the log. */
export interface Candidate {
  request: ToolRequest;
  actor: Actor;
  fields: Omit<Opening, 'status' | 'node' | 'tool' | 'params'>;
  /** Looks at the plan before anything is recorded, and may throw to refuse the request. */
  review?(proposal: Proposal): ((now: Date) => Decision[]) | undefined;
  /** Fails the call even though it can be planned. */
  objection?: ToolError;
}

const openingOf = (gate: Gate, { request, fields }: Candidate) => ({
  tool: request.tool,
  params: request.params,
  node: gate.node,
  ...fields,
});

export function recordFailure(gate: Gate, candidate: Candidate, error: unknown, site?: Site): Promise<CallRecord> {
  const { request, actor } = candidate;
  const patch = {
    ...openingOf(gate, candidate),
    repo: site?.repo,
    ...failed(asToolError(gate, request.callId, error)),
  };
  return gate.store.create(request.callId, () => [{ name: 'submitted', actor, patch }]);
}

/** Plans and records a call. One that needs nobody else's word starts at once, under the lock that it was planned under. */
export function admit(gate: Gate, runner: Runner, candidate: Candidate, site: Site): Promise<CallRecord> {
  const { callId } = candidate.request;
  const isRead = candidate.fields.actionClass === 'vcs.read';
  // Behind a long push, a call is planned without the lock so that a person sees it now, and again before it runs.
  const lock = !isRead && runner.locks.isFree(site.lockKey) ? runner.locks.acquire(site.lockKey) : undefined;
  const call = { undoOf: null, ...openingOf(gate, candidate), ...site };
  let planned: Planned | undefined;
  const proposing = runner.inTurn(call.agent, async () => {
    planned = await gate.toolbox.plan(candidate.request, site);
    if (candidate.objection) throw candidate.objection;
    return propose(gate, call, planned);
  });
  const mayStart = () => (isRead || lock !== undefined) && !runner.isDraining;
  const entered = proposing.then(
    (proposal) => enter(gate, candidate, call, proposal, mayStart),
    (error) => recordFailure(gate, candidate, error, site),
  );
  runner.claim(callId, async () => {
    // The submitter is told of a failure here.
    const record = await entered.catch(() => undefined);
    try {
      if (record?.status === 'running' && planned) await runner.run(record, planned);
    } finally {
      (await lock)?.();
      void planned?.release();
    }
  });
  return entered;
}

async function enter(
  gate: Gate,
  candidate: Candidate,
  call: ReturnType<typeof openingOf> & Site & Pick<CallRecord, 'undoOf'>,
  proposal: Proposal,
  mayStart: () => boolean,
): Promise<CallRecord> {
  const { request, actor } = candidate;
  const decisionsAt = candidate.review?.(proposal);
  if (await isRevoked(gate, call)) throw new Refusal('unauthenticated', 'The agent was revoked.');
  const startsNow = mayStart() && !(await isHeld(gate, call));
  return gate.store.create(request.callId, (transaction) => {
    const verdict = ruled(proposal.ruling, proposal.plan.digest, decisionsAt?.(transaction.now) ?? [], transaction.now);
    const submitted = { name: 'submitted', actor, patch: { ...call, ...proposed(proposal, transaction), ...verdict } };
    if (verdict.status !== 'approved' || !startsNow) return [submitted];
    return [submitted, { actor: systemActor(gate.node), patch: { status: 'running' } }];
  });
}
