import { type ChainCheck, checkedEvent, parseObject } from '../audit/chain-check';
import type { AuditEvent } from '../audit/event';
import { Fault } from '../audit/fault';
import { type KeyRange, rangesOf, readEvents, type StoredEvent } from '../audit/pages';
import { type Plain, readDocuments, readRows, sqlOf } from '../audit/rows';
import type { Database } from '../db/database';
import { DECIDERS_SQL } from './lookup/call-index';
import { type CallRecord, decidersOf, derivedColumns, fixedColumns, fold, type rowOf } from './record';
import { isSameJson } from './same-json';

type StoredCall = Plain<ReturnType<typeof rowOf>> & { deciders: string | null };

interface Followed {
  row: StoredCall;
  stored: CallRecord;
  folded?: CallRecord;
}

export interface CheckedEvent {
  row: StoredEvent;
  event: AuditEvent;
  /** The event's call as its row has it, which is certain only once the walk has ended without a fault. */
  call?: CallRecord;
}

/**
 * Walks the first `size` events along `chain`, and holds each call's row against its events folded together.
 * No snapshot is needed: a row names its last event, and the walk goes on until it has reached every such event.
 */
export async function* checkedEvents(
  database: Database,
  chain: ChainCheck,
  size: number,
): AsyncGenerator<CheckedEvent[]> {
  const followed = new Map<string, Followed>();

  function follow(event: AuditEvent, opened: Map<number, StoredCall>): CallRecord | undefined {
    const { seq, callId } = event;
    const row = opened.get(seq);
    if (row && row.id !== callId) throw strayRow('calls', seq);
    if (row) followed.set(row.id, { row, stored: storedIn(row) });
    const call = callId ? followed.get(callId) : undefined;
    if (!call && callId && seq <= size)
      throw new Fault(`Event ${seq}: the row of call ${callId} is missing, or was set back to before this event.`, seq);
    if (!call) return;
    call.folded = fold(call.folded, event);
    if (seq >= call.row.version) {
      checkRow(call, call.folded);
      followed.delete(call.row.id);
    }
    return call.stored;
  }

  async function check(range: KeyRange, opened: Map<number, StoredCall>): Promise<CheckedEvent[]> {
    return (await readEvents(database, range)).map((row) => {
      const event = checkedEvent(row);
      chain.add(event);
      return { row, event, call: follow(event, opened) };
    });
  }

  for await (const range of rangesOf(database.client, 'events', { lte: size })) {
    yield await check(range, await readCalls(database, range));
    await checkStrayDeciders(database, range);
  }
  let lte = size;
  for (const { row } of followed.values()) lte = Math.max(lte, Math.min(row.version, 2 ** 31 - 1));
  for await (const range of rangesOf(database.client, 'events', { gt: size, lte }))
    yield (await check(range, new Map())).filter(({ call }) => call);
  chain.finish();
  for (const { row } of followed.values())
    throw new Fault(
      `The row of call ${row.id} (event ${row.seq}) names event ${row.version}, which is not one of its events.`,
      row.seq,
    );
  await checkOutsideLog(database);
}

function storedIn(row: StoredCall): CallRecord {
  const stored = parseObject(row.state);
  if (stored && Array.isArray(stored.decisions)) return stored as unknown as CallRecord;
  throw new Fault(`The row of call ${row.id} (event ${row.seq}) was changed: its state cannot be read.`, row.seq);
}

function checkRow({ row, stored }: Followed, folded: CallRecord): void {
  const differs = (what: string) =>
    new Fault(
      `The row of call ${folded.id} (event ${row.seq}) was changed: its ${what} differs from its events.`,
      row.seq,
    );
  if (!isSameJson(stored, folded)) {
    const fields = Object.keys(folded) as (keyof CallRecord)[];
    throw differs(fields.find((field) => !isSameJson(stored[field], folded[field])) ?? 'state');
  }
  // From `stored`, since the search text follows the order of its keys.
  for (const columns of [fixedColumns(stored), derivedColumns(stored)] as Record<string, unknown>[]) {
    for (const column in columns) {
      const value = columns[column];
      const expected = value instanceof Date ? value.getTime() : value;
      if (row[column as keyof StoredCall] !== expected) throw differs(`${column} column`);
    }
  }
  if ((row.deciders?.split('\n') ?? []).sort().join('\n') !== decidersOf(stored).sort().join('\n'))
    throw differs('list of deciders');
}

async function readCalls(database: Database, { gt, lte }: KeyRange): Promise<Map<number, StoredCall>> {
  const { milliseconds } = sqlOf(database);
  const plain = Object.keys(database.client.call.fields).map((name) => [name, `"${name}"`]);
  const columns = {
    ...Object.fromEntries(plain),
    createdAt: milliseconds('"createdAt"'),
    decidedAt: milliseconds('"decidedAt"'),
    deciders: DECIDERS_SQL,
  };
  const rows = await readDocuments<StoredCall>(
    database,
    'state',
    columns,
    'calls WHERE seq > $1 AND seq <= $2',
    gt,
    lte,
  );
  return new Map(rows.map((row) => [row.seq, row]));
}

const strayRow = (table: string, seq: number) =>
  new Fault(`The ${table} table has a row for event ${seq}, which does not open that call.`, seq);

async function checkStrayDeciders(database: Database, { gt, lte }: KeyRange): Promise<void> {
  const source = `deciders WHERE "callSeq" > $1 AND "callSeq" <= $2 AND (SELECT 1 FROM calls WHERE seq = "callSeq") IS NULL`;
  const [stray] = await readRows<{ seq: number }>(database, { seq: '"callSeq"' }, source, gt, lte);
  if (stray) throw strayRow('deciders', stray.seq);
}

async function checkOutsideLog(database: Database): Promise<void> {
  for (const [table, seq] of Object.entries({ events: 'seq', calls: 'seq', deciders: '"callSeq"' })) {
    const source = `(SELECT min(${seq}) AS seq FROM ${table} UNION SELECT max(${seq}) FROM ${table}) AS ends
      WHERE seq < 1 OR seq > (SELECT coalesce(max(seq), 0) FROM events)`;
    const [stray] = await readRows<{ seq: number }>(database, { seq: 'seq' }, source);
    if (stray)
      throw new Fault(`The ${table} table has a row for event ${stray.seq}, which is not in the log.`, stray.seq);
  }
}
