import { readAttachment } from '../audit/attachments';
import { eventOf } from '../audit/event';
import type { Queries } from '../db/database';
import type { Evidence } from '../tools/plan';
import type { Gate } from './gate';
import { type CallRecord, type Patch, recordOf } from './record';
import { isFinal } from './status';

const MAX_INBOX = 5000;
const DENIALS_SEARCHED = 200;

/** Unfinished calls, oldest first, without their parameters, which can be huge. A read that nobody has to decide is left out. */
export async function inboxCalls({ open, store }: Pick<Gate, 'open' | 'store'>): Promise<CallRecord[]> {
  const calls: CallRecord[] = [];
  for await (const record of store.each(Array.from(open.all(), ({ id }) => id))) {
    const isShown = !isFinal(record.status) && (record.actionClass !== 'vcs.read' || record.ruling?.effect === 'ask');
    if (isShown && calls.push({ ...record, params: {}, facts: null }) === MAX_INBOX) break;
  }
  return calls.sort((a, b) => a.seq - b.seq);
}

export async function timelineOf(queries: Queries, callId: string) {
  const rows = await queries.auditEvent.findMany({
    where: { callId },
    orderBy: { seq: 'asc' },
    select: { body: true, hash: true },
  });
  return rows
    .map(eventOf)
    .map(({ seq, at, type, actor, data, hash }) => ({ seq, at, type, actor, hash, data: data as Patch }));
}

/** The evidence that went with one of the call's plans; null if it has been purged. */
export async function evidenceOf(queries: Queries, record: CallRecord, digest: string): Promise<Evidence | null> {
  const source =
    record.plan?.digest === digest
      ? record
      : (await timelineOf(queries, record.id)).findLast(({ data }) => data.plan?.digest === digest)?.data;
  if (!source?.evidenceHash) return source ? [] : null;
  return JSON.parse((await readAttachment(queries, source.evidenceHash)) ?? 'null');
}

/** The latest denial of the same request, among the latest denials. */
export async function earlierDenial(queries: Queries, record: CallRecord) {
  if (!record.fingerprint) return null;
  const rows = await queries.call.findMany({
    where: { status: 'denied', seq: { lt: record.seq } },
    orderBy: { seq: 'desc' },
    take: DENIALS_SEARCHED,
    select: { state: true },
  });
  const denied = rows.map(recordOf).find(({ fingerprint }) => fingerprint === record.fingerprint);
  const decision = denied?.decisions.at(-1);
  return denied && decision
    ? { id: denied.id, by: decision.by, at: decision.at, reason: decision.comment ?? null }
    : null;
}

export async function isRemoteNew(queries: Queries, { plan, seq }: CallRecord): Promise<boolean> {
  if (!plan?.remote) return false;
  const where = { remote: plan.remote, status: 'succeeded', seq: { not: seq } };
  return !(await queries.call.findFirst({ where, select: { seq: true } }));
}

/** The id of the undo that took this call back, if one did. */
export async function undoneBy(queries: Queries, { id, seq, plan }: CallRecord): Promise<string | null> {
  if (!plan?.undoable) return null;
  const where = { tool: 'undo', seq: { gt: seq }, searchText: id };
  const undos = await queries.call.findMany({ where, select: { id: true, status: true } });
  return undos.findLast(({ status }) => status === 'succeeded')?.id ?? null;
}
