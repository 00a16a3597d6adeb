import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database, Queries } from '../db/database';
import type { EventRow } from './event';
import { bySeq, type Plain, readDocuments, sqlOf } from './rows';

const PAGE_ROWS = 800;
const PAGE_BYTES = 2 * 1024 * 1024;
const LAST_KEY = 2 ** 31 - 1;

const TABLES = {
  events: { key: 'seq', content: 'body' },
  attachments: { key: 'id', content: 'content' },
};

export interface KeyRange {
  gt: number;
  lte: number;
}

/** Cuts a table into ranges that are quick to read and small to hold, and lets other work run between them. */
export async function* rangesOf(
  queries: Queries,
  table: keyof typeof TABLES,
  { gt = 0, lte = LAST_KEY }: Partial<KeyRange> = {},
): AsyncGenerator<KeyRange> {
  const { key, content } = TABLES[table];
  const measure = `SELECT max(k) AS last, sum(bytes) AS bytes FROM (
    SELECT ${key} AS k, octet_length(${content}) AS bytes FROM ${table}
    WHERE ${key} > $1 AND ${key} <= $2 ORDER BY ${key} LIMIT $3) AS page`;
  for (let after = gt, rows = PAGE_ROWS; after < lte; ) {
    const [page] = await queries.$queryRawUnsafe<{ last: bigint | null; bytes: bigint }[]>(measure, after, lte, rows);
    if (!page || page.last === null) return;
    if (Number(page.bytes) > PAGE_BYTES && rows > 1) {
      rows = Math.ceil(rows / 4);
      continue;
    }
    yield { gt: after, lte: Number(page.last) };
    after = Number(page.last);
    rows = Math.min(2 * rows, PAGE_ROWS);
    await nextTurn();
  }
}

export type StoredEvent = Plain<EventRow>;

export async function readEvents(database: Database, { gt, lte }: KeyRange): Promise<StoredEvent[]> {
  const at = sqlOf(database).milliseconds('at');
  const columns = { seq: 'seq', at, type: 'type', callId: '"callId"', body: 'body', hash: 'hash' };
  return (
    await readDocuments<StoredEvent>(database, 'body', columns, 'events WHERE seq > $1 AND seq <= $2', gt, lte)
  ).sort(bySeq);
}

export async function* eventPages(database: Database, range?: Partial<KeyRange>): AsyncGenerator<StoredEvent[]> {
  for await (const page of rangesOf(database.client, 'events', range)) yield await readEvents(database, page);
}
