import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import { bySeq, readRows, sqlOf } from '../audit/rows';
import type { Database } from '../db/database';
import { CallIndex } from './lookup/call-index';
import { type CallFilter, callFilterSchema, matches } from './lookup/filter';
import { mayHold } from './lookup/text-index';
import { type CallRecord, recordOf, searchForm } from './record';

const MAX_PAGE_BYTES = 8 * 1024 * 1024;
const SEARCHED_AT_ONCE = 500;

export const callListSchema = callFilterSchema.extend({
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .default(50)
    .describe('Most calls in a page; large calls make it shorter'),
  cursor: z
    .string()
    .regex(/^\d{1,10}$/, 'Use the nextCursor of the page before')
    .nullish(),
});

/** Newest first. */
export async function listCalls(
  database: Database,
  { limit, cursor, ...filter }: z.infer<typeof callListSchema>,
): Promise<{ items: CallRecord[]; nextCursor: string | null }> {
  const items: CallRecord[] = [];
  let room = MAX_PAGE_BYTES;
  for await (const found of find(database, filter, cursor ? Number(cursor) : Infinity, limit + 1)) {
    const taken: number[] = [];
    for (const { seq, bytes } of found) {
      const count = items.length + taken.length;
      if (count === limit || (count > 0 && bytes > room)) break;
      room -= bytes;
      taken.push(seq);
    }
    items.push(...(await readRecords(database, taken)).filter((record) => matches(record, filter)));
    const next = found[taken.length];
    if (next) return { items, nextCursor: String(next.seq + 1) };
  }
  return { items, nextCursor: null };
}

/** The calls that the indexes point to and that hold the text, in batches that are each a short query. */
async function* find(database: Database, filter: CallFilter, before: number, wanted: number) {
  const { among, contains } = sqlOf(database);
  const text = filter.q ? [searchForm(filter.q)] : [];
  const source = `calls WHERE ${among('seq', '$1')} ${text[0] ? `AND ${contains('"searchText"', '$2')}` : ''}`;
  let isWorthReading: Awaited<ReturnType<typeof mayHold>> | undefined;
  const index = await CallIndex.of(database);
  const candidates = index.candidates(filter, before, (first, last) => isWorthReading?.(first, last) ?? true);
  for (;;) {
    const batch = take(candidates, text[0] ? SEARCHED_AT_ONCE : wanted);
    if (batch.length === 0) return;
    const columns = { seq: 'seq', bytes: 'octet_length(state)' };
    const found = await readRows<{ seq: number; bytes: number }>(database, columns, source, batch.join(), ...text);
    yield found.sort(bySeq).reverse();
    // Only now, since a common word fills its page from the newest calls and is the dearest to look up.
    if (text[0]) isWorthReading ??= await mayHold(database, text[0]);
    await nextTurn();
  }
}

function take(numbers: Iterator<number, void>, count: number): number[] {
  const taken: number[] = [];
  while (taken.length < count) {
    const next = numbers.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

async function readRecords(database: Database, seqs: number[]): Promise<CallRecord[]> {
  if (seqs.length === 0) return [];
  const sql = `SELECT state FROM calls WHERE ${sqlOf(database).among('seq', '$1')} ORDER BY seq DESC`;
  return (await database.client.$queryRawUnsafe<{ state: string }[]>(sql, seqs.join())).map(recordOf);
}
