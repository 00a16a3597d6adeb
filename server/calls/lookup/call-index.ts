import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { bySeq, lastSeq, readRows, sqlOf } from '../../audit/rows';
import type { Database } from '../../db/database';
import type { CallFilter } from './filter';
import { conditionsOf, type IndexedCall, Segment } from './segment';

const EVENTS_PER_STEP = 2000;
const MAX_CHOICES = 200;
const CHOICE_FIELDS = ['agent', 'repo', 'branch', 'remote', 'decidedBy'] as const;
type ChoiceField = (typeof CHOICE_FIELDS)[number];

export const DECIDERS_SQL = `(SELECT string_agg("by", '\n') FROM deciders WHERE "callSeq" = calls.seq)`;

const indexes = new WeakMap<Database, CallIndex>();

/**
 * Every call's filterable fields, in memory, at 48 bytes a call. A database index serves one filter well, but two
 * common values that seldom meet make it read a large part of the table; here any combination is one short scan.
 */
export class CallIndex {
  readonly segments: Segment[] = [];
  private readonly recent = new Map(
    CHOICE_FIELDS.map((field) => [field, new LRUCache<string, true>({ max: MAX_CHOICES })]),
  );
  private eventsSeen = 0;
  private lastCallSeq = 0;
  private reading: Promise<unknown> = Promise.resolve();

  private constructor(private readonly database: Database) {}

  /** The database's index, holding everything that was committed before now, unless `signal` cut that short. */
  static async of(database: Database, signal?: AbortSignal): Promise<CallIndex> {
    const index = indexes.get(database) ?? new CallIndex(database);
    indexes.set(database, index);
    const read = index.reading.then(() => index.catchUp(signal));
    index.reading = read.catch(() => {});
    await read;
    return index;
  }

  /** The `seq` of each call that may match all of the filter but its text, newest first. */
  *candidates(
    filter: CallFilter,
    before: number,
    isWanted: (first: number, last: number) => boolean,
  ): Generator<number, void> {
    const conditions = conditionsOf(filter);
    for (const segment of this.segments.toReversed()) {
      if (segment.firstSeq >= before || !isWanted(segment.firstSeq, segment.seqs[segment.size - 1] as number)) continue;
      const rows = segment.select(conditions).slice();
      for (let index = rows.length - 1; index >= 0; index--) {
        const seq = segment.seqs[rows[index] as number] as number;
        if (seq < before && isWanted(seq, seq)) yield seq;
      }
    }
  }

  /** The values that calls have had most recently, to offer in a filter. */
  choices(): Record<ChoiceField, string[]> {
    const entries = [...this.recent].map(([field, values]) => [field, [...values.keys()].sort()]);
    return Object.fromEntries(entries);
  }

  private async catchUp(signal?: AbortSignal): Promise<void> {
    const head = await lastSeq(this.database);
    const range = 'seq > $1 AND seq <= $2';
    const steps = (after: number, where: string) => this.read(after, head, where, signal);
    if (this.lastCallSeq > 0) {
      // `+ 0` keeps the planner from walking all earlier calls by their key.
      const changed = `id IN (SELECT "callId" FROM events WHERE ${range}) AND seq + 0 <= $1`;
      for await (const calls of steps(this.eventsSeen, changed))
        for (const call of calls) this.segments.findLast(({ firstSeq }) => firstSeq <= call.seq)?.update(call);
    }
    for await (const calls of steps(Math.max(this.eventsSeen, this.lastCallSeq), range))
      for (const call of calls) this.append(call);
    if (!signal?.aborted) this.eventsSeen = head;
  }

  private append(call: IndexedCall): void {
    if (this.segments.at(-1)?.isFull !== false) this.segments.push(new Segment(call.seq));
    this.segments.at(-1)?.append(call);
    this.lastCallSeq = call.seq;
  }

  private async *read(after: number, head: number, where: string, signal?: AbortSignal) {
    const { milliseconds } = sqlOf(this.database);
    const columns = {
      seq: 'seq',
      status: 'status',
      tool: 'tool',
      actionClass: '"actionClass"',
      agent: 'agent',
      repo: 'repo',
      branch: 'branch',
      remote: 'remote',
      decidedBy: DECIDERS_SQL,
      createdAt: milliseconds('"createdAt"'),
      decidedAt: milliseconds('"decidedAt"'),
    };
    for (let from = after; from < head && !signal?.aborted; from += EVENTS_PER_STEP) {
      if (from > after) await nextTurn();
      const to = Math.min(from + EVENTS_PER_STEP, head);
      const calls = (await readRows<IndexedCall>(this.database, columns, `calls WHERE ${where}`, from, to)).sort(bySeq);
      for (const [field, values] of this.recent) {
        for (const value of new Set(calls.map((call) => call[field])))
          for (const one of value?.split('\n') ?? []) values.set(one, true);
      }
      yield calls;
    }
  }
}
