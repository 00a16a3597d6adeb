import { LRUCache } from 'lru-cache';
import type { Actor, AuditEvent } from '../audit/event';
import type { AuditLog } from '../audit/log';
import type { Transaction } from '../audit/transaction';
import { Refusal } from '../errors';
import {
  type CallRecord,
  changingColumns,
  decidersOf,
  fold,
  type Opening,
  type Patch,
  recordOf,
  rowOf,
} from './record';
import { canMove } from './status';

/** One event in a call's life. Its type is `call.` and its name, or else its new status. */
export interface Step {
  name?: string;
  actor: Actor;
  patch: Patch;
}

export type Change = (record: CallRecord, transaction: Transaction) => Step[];

const PAGE = 100;

export const noSuchCall = (id: string) => new Refusal('not-found', `There is no call ${id}.`);

/** The only writer of calls. Each step goes through the transition table and into the log, in one transaction. */
export class CallStore {
  private readonly recent = new LRUCache<string, CallRecord>({ maxSize: 4 * 1024 * 1024 });
  private readonly uncommitted = new WeakMap<AuditEvent, { record: CallRecord; size: number }>();

  constructor(private readonly log: AuditLog) {
    log.subscribe((event) => {
      if (!event.callId) return;
      const written = this.uncommitted.get(event);
      if (written) this.recent.set(event.callId, written.record, { size: written.size });
      else this.recent.delete(event.callId);
    });
  }

  async get(id: string, queries = this.log.queries): Promise<CallRecord> {
    const recent = this.recent.get(id);
    if (recent) return recent;
    const row = await queries.call.findUnique({ where: { id }, select: { state: true } });
    if (!row) throw noSuchCall(id);
    return recordOf(row);
  }

  /** In no particular order, and with few in memory at a time. */
  async *each(ids: string[]): AsyncGenerator<CallRecord> {
    for (let start = 0; start < ids.length; start += PAGE) {
      const page = ids.slice(start, start + PAGE);
      const missing = page.filter((id) => !this.recent.has(id));
      yield* page.flatMap((id) => this.recent.peek(id) ?? []);
      if (missing.length === 0) continue;
      yield* (await this.log.queries.call.findMany({ where: { id: { in: missing } }, select: { state: true } })).map(
        recordOf,
      );
    }
  }

  create(id: string, begin: (transaction: Transaction) => [Step & { patch: Opening }, ...Step[]]): Promise<CallRecord> {
    return this.log.write((transaction) => {
      const { record, event } = this.apply(transaction, id, undefined, begin(transaction));
      const row = rowOf(record);
      transaction.defer('calls', row);
      this.uncommitted.set(event, { record, size: row.state.length });
      return record;
    });
  }

  /** `change` sees the call as it is with every other writer held off; it may throw, or return no steps. */
  change(id: string, change: Change): Promise<CallRecord> {
    return this.log.write((transaction) => this.changeIn(transaction, id, change));
  }

  async changeIn(transaction: Transaction, id: string, change: Change): Promise<CallRecord> {
    const before = await this.get(id, transaction.queries);
    const steps = change(before, transaction);
    if (steps.length === 0) return before;
    const { record, event } = this.apply(transaction, id, before, steps);
    const data = changingColumns(record);
    // Later writes that share this commit must read the row, not the memory of it.
    this.recent.delete(id);
    const count = await transaction.rows.update('calls', { seq: before.seq, version: before.version }, data);
    if (count !== 1) throw new Error(`Call ${id} was changed outside the audit log`);
    this.uncommitted.set(event, { record, size: data.state.length });
    return record;
  }

  private apply(transaction: Transaction, callId: string, before: CallRecord | undefined, steps: Step[]) {
    let record = before;
    let event: AuditEvent | undefined;
    for (const { name, actor, patch } of steps) {
      const from = record?.status ?? 'submitted';
      if (patch.status && !canMove(from, patch.status))
        throw new Error(`A call cannot go from ${from} to ${patch.status}`);
      event = transaction.append({ type: `call.${name ?? patch.status}`, actor, callId, data: patch });
      record = fold(record, event);
    }
    if (!record || !event) throw new Error('A change needs a step');
    const known = before ? decidersOf(before) : [];
    for (const by of decidersOf(record)) {
      if (!known.includes(by)) transaction.defer('deciders', { by, callSeq: record.seq });
    }
    return { record, event };
  }
}
