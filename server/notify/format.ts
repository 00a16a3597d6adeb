import type { Call } from '../calls/call';
import { approversOf } from '../calls/steps';

export const KINDS = ['slack', 'webhook'] as const;
export type Kind = (typeof KINDS)[number];

/** How one kind of receiver is spoken to. */
export interface Format {
  /** The least time between two messages about calls. Calls that arrive meanwhile share the next one. */
  quietMs: number;
  callsPerMessage: number;
  /** Whether the calls that do not fit get a message of their own, or are only counted. */
  listsEveryCall: boolean;
  pending(calls: Call[], total: number, publicUrl: string): object;
  test(publicUrl: string): object;
  checkpoint?(checkpoint: object): object;
}

export const headline = (total: number): string =>
  total === 1 ? '1 call needs a decision' : `${total} calls need a decision`;

/** Why people are asked. A call is announced again whenever it needs somebody anew. */
export function reasonFor({ decisions, previousPlan }: Call) {
  if (approversOf(decisions).length > 0) return 'needs-another-approval';
  if (previousPlan) return 'plan-changed';
  return decisions.length > 0 ? 'approval-void' : 'new';
}

export const shortened = (text: string, max: number): string =>
  text.length > max ? `${text.slice(0, max - 1).toWellFormed()}…` : text;
