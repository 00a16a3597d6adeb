import type { AuditEvent } from '../audit/event';
import type { Call as CallRow } from '../db/generated/sqlite/client';
import type { CallableName } from '../tools/registry';
import type { Call } from './call';
import { isFinal } from './status';

type Derived = 'url' | 'risk' | 'branch' | 'remote' | 'oldCommit' | 'newCommit';

/** All that is known of a call. It is exactly its events folded together, so a stored one can be checked against them. */
export interface CallRecord extends Omit<Call, Derived> {
  tool: CallableName;
  seq: number;
  lockKey: string | null;
  facts: object | null;
  evidenceHash: string | null;
  outputHash: string | null;
  /** Stands in for what a read returned. */
  returned: { bytes: number; hash: string } | null;
  /** Equal for calls by one agent that ask for the same thing in the same place. */
  fingerprint: string | null;
  idempotency: { key: string; bodyHash: string } | null;
  stopRequestedBy: string | null;
}

/** The `data` of a call's event: the fields that it sets. */
export type Patch = Partial<Omit<CallRecord, 'id' | 'seq' | 'version' | 'createdAt' | 'finishedAt'>>;

export type Opening = Patch & Pick<CallRecord, 'tool' | 'params' | 'agent' | 'actionClass' | 'node' | 'status'>;

const UNSET = {
  repo: null,
  intent: null,
  hooksRun: [],
  plan: null,
  previousPlan: null,
  ruling: null,
  decisions: [],
  result: null,
  error: null,
  undoOf: null,
  expiresAt: null,
  decidedAt: null,
  finishedAt: null,
  lockKey: null,
  facts: null,
  evidenceHash: null,
  outputHash: null,
  returned: null,
  fingerprint: null,
  idempotency: null,
  stopRequestedBy: null,
} satisfies Partial<CallRecord>;

export function fold(record: CallRecord | undefined, event: AuditEvent): CallRecord {
  // One plain copy, then changes in place: spreading several objects into one takes V8 over twice as long.
  const after = { ...(record ?? UNSET) } as CallRecord;
  if (!record) Object.assign(after, { id: event.callId, seq: event.seq, createdAt: event.at });
  Object.assign(after, event.data, { version: event.seq });
  return isFinal(after.status) ? Object.assign(after, { finishedAt: event.at, expiresAt: null }) : after;
}

export const recordOf = ({ state }: Pick<CallRow, 'state'>): CallRecord => JSON.parse(state);

/** PostgreSQL's text holds no NUL and neither database a lone surrogate. */
export const columnText = (text: string): string => text.replaceAll('\0', '\uFFFD').toWellFormed();

/** Lower case alone would spell a Greek sigma by its place in the word. */
export const searchForm = (text: string): string => columnText(text).normalize().toLowerCase().replaceAll('ς', 'σ');

export const textsIn = (value: unknown): string[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(textsIn) : [String(value)];

/** The columns that never change. */
export const fixedColumns = (record: CallRecord) => ({
  seq: record.seq,
  id: record.id,
  tool: record.tool,
  actionClass: record.actionClass,
  agent: record.agent,
  repo: record.repo && columnText(record.repo),
  node: record.node,
  createdAt: new Date(record.createdAt),
  idempotencyKey: record.idempotency?.key ?? null,
  searchText: searchForm(textsIn([record.params, record.intent]).join('\n')),
});

export const derivedColumns = (record: CallRecord) => ({
  status: record.status,
  branch: record.plan?.branch ?? null,
  remote: record.plan?.remote ?? null,
  decidedAt: record.decidedAt ? new Date(record.decidedAt) : null,
  version: record.version,
});

export const changingColumns = (record: CallRecord) => ({ ...derivedColumns(record), state: JSON.stringify(record) });

export const rowOf = (record: CallRecord): CallRow => ({ ...fixedColumns(record), ...changingColumns(record) });

export const decidersOf = (record: Pick<CallRecord, 'decisions'>): string[] => [
  ...new Set(record.decisions.map(({ by }) => by)),
];
