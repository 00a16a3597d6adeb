import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Person } from '../auth/principal';
import type { ToolError } from '../errors';
import type { Ruling } from '../rules/ruling';
import type { Evidence, Plan } from '../tools/plan';
import type { Decision } from './call';
import type { CallRecord, Patch } from './record';
import type { Step } from './store';

/** A plan, ready to be recorded, and what the rules say of it. */
export interface Proposal {
  plan: Plan;
  facts: object;
  evidence: Evidence;
  ruling: Ruling;
  timeoutSeconds: number;
}

/** What the server itself does next with a call. */
export type NextSteps = (transaction: Transaction, record: CallRecord) => Omit<Step, 'actor'>[];

export const just =
  (patch: Patch): NextSteps =>
  () => [{ patch }];

export const systemActor = (node: string): Actor => ({ kind: 'system', name: node });

export const failed = ({ code, message, details }: ToolError) =>
  ({ status: 'failed', error: { ...details, code, message } }) satisfies Patch;

export const cancelled = (message: string): Patch => ({ status: 'cancelled', error: { code: 'cancelled', message } });

export const EXPIRED: Patch = {
  status: 'expired',
  error: { code: 'expired', message: 'The call expired before it could run. It was not denied: you may ask again.' },
};

export const REVOKED = cancelled('The agent was revoked.');

export const hasExpired = ({ expiresAt }: Pick<CallRecord, 'expiresAt'>, now: Date): boolean =>
  Boolean(expiresAt && Date.parse(expiresAt) <= now.getTime());

export const proposed = ({ plan, facts, evidence, ruling, timeoutSeconds }: Proposal, transaction: Transaction) =>
  ({
    plan,
    facts,
    ruling,
    evidenceHash: evidence.length > 0 ? transaction.attach(JSON.stringify(evidence)) : null,
    expiresAt: new Date(transaction.now.getTime() + timeoutSeconds * 1000).toISOString(),
  }) satisfies Patch;

export const decisionBy = (
  person: Person,
  decision: Pick<Decision, 'verdict' | 'digest' | 'comment'>,
  now: Date,
): Decision => ({
  ...decision,
  by: person.email,
  via: person.via,
  at: now.toISOString(),
});

/** The people whose approval of the current plan stands. */
export function approversOf(decisions: Decision[]): string[] {
  const standing = decisions.filter(
    (decision) => decision.verdict === 'approve' && decision.via !== 'rule' && !decision.void,
  );
  return [...new Set(standing.map(({ by }) => by))];
}

/** Voids every approval but those of `kept`. */
export const voidApprovals = (decisions: Decision[], kept: string[] = []): Decision[] =>
  decisions.map((decision) => (kept.includes(decision.by) ? decision : { ...decision, void: true }));

/** Where the ruling and the approvals so far leave a call. */
export function ruled(
  ruling: Ruling,
  digest: string,
  earlier: Decision[],
  now: Date,
): Patch & Pick<CallRecord, 'status'> {
  const { effect, rule } = ruling;
  const at = now.toISOString();
  if (effect === 'ask') {
    if (approversOf(earlier).length < ruling.approvals) return { status: 'pending', decisions: earlier };
    return { status: 'approved', decisions: earlier, decidedAt: at };
  }
  const verdict = effect === 'allow' ? 'approve' : 'deny';
  const decisions: Decision[] = rule
    ? [...earlier, { verdict, by: `rule:${rule.id}`, via: 'rule', at, digest }]
    : earlier;
  if (effect === 'allow') return { status: 'approved', decisions };
  const reason = rule?.description ? `: ${rule.description}` : '';
  const message = `Denied by rule ${rule?.id}${reason}. Do not retry it; tell the user what you needed.`;
  return { status: 'denied', decisions, error: { code: 'denied', message } };
}
