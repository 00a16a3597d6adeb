import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { signHead } from '../server/audit/checkpoints';
import { chain, type EventRow, type Head } from '../server/audit/event';
import type { AuditLog } from '../server/audit/log';
import { indexText } from '../server/calls/lookup/text-index';
import { type CallRecord, decidersOf, fold, rowOf } from '../server/calls/record';
import { type StorageSettings, storageSchema } from '../server/settings';
import { openLog } from '../server/storage';
import { sampleCall } from './sample-calls';

const CALLS_PER_COMMIT = 2000;
const CACHE_KIB = 512 * 1024;
const YEAR_MS = 365 * 86_400_000;

/** Adds `count` finished calls, spread over the past year or since the last call, as a history that verifies and is fully indexed. */
export async function seedHistory(settings: StorageSettings, count: number): Promise<void> {
  await withLog(settings, async ({ database, head: before }) => {
    const latest = await database.client.call.findFirst({ orderBy: { seq: 'desc' }, select: { createdAt: true } });
    const start = latest?.createdAt.getTime() ?? Date.now() - YEAR_MS;
    const spacing = (Date.now() - start) / count;
    if (database.dialect === 'sqlite') await database.client.$executeRawUnsafe(`PRAGMA cache_size = -${CACHE_KIB}`);
    let head: Head = before;
    for (let first = 0; first < count; first += CALLS_PER_COMMIT) {
      const events: EventRow[] = [];
      const records: CallRecord[] = [];
      for (let number = first; number < Math.min(count, first + CALLS_PER_COMMIT); number++) {
        let record: CallRecord | undefined;
        for (const { at, ...draft } of sampleCall(before.seq + number, start + number * spacing, spacing)) {
          const { event, row } = chain(head, draft, at);
          head = event;
          events.push(row);
          record = fold(record, event);
        }
        records.push(record as CallRecord);
      }
      const deciders = records.flatMap((record) => decidersOf(record).map((by) => ({ callSeq: record.seq, by })));
      const calls = records.map(rowOf);
      await database.exclusively(async (_queries, rows) => {
        await rows.insert('events', events);
        await rows.insert('calls', calls);
        await rows.insert('deciders', deciders);
      });
    }
  });
  await withLog(settings, async (log) => {
    await signHead(log, settings);
    await indexText(log.database);
    if (log.database.dialect === 'postgresql') await log.queries.$executeRawUnsafe('ANALYZE');
  });
}

async function withLog(settings: StorageSettings, work: (log: AuditLog) => Promise<void>): Promise<void> {
  const log = await openLog(settings);
  await work(log).finally(() => log.close());
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ options: { calls: text, data: text, 'database-url': text } });
  if (!values.data || !(Number(values.calls) > 0))
    throw new Error('Usage: tsx bench/seed-history.ts --calls N --data DIR [--database-url URL]');
  await seedHistory(
    storageSchema.parse({ data: values.data, databaseUrl: values['database-url'] }),
    Number(values.calls),
  );
}
