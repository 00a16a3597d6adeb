import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { seedHistory } from '../../../bench/seed-history';
import { exportAudit } from '../../calls/reports/export';
import { verifyDatabase } from '../../calls/verify';
import { freshDatabaseUrl } from '../../db/testing/databases';
import { canonicalJson, sha256 } from '../../json';
import { openLog } from '../../storage';
import { createSandbox } from '../../testing/sandbox';
import { signHead } from '../checkpoints';

export const ACTOR = { kind: 'cli', name: 'test' } as const;

export type History = Awaited<ReturnType<typeof history>>;

/** A signed log of made-up calls, with no server on it. It is removed with the test. */
export async function history(calls = 12) {
  const box = createSandbox();
  const settings = { data: box.data, databaseUrl: await freshDatabaseUrl() };
  await seedHistory(settings, calls);
  let log = await openLog(settings);
  onTestFinished(async () => {
    await log.close();
    box.remove();
  });

  let files = 0;
  function save(text: string) {
    const file = path.join(box.home, `file-${files++}`);
    writeFileSync(file, text);
    return file;
  }

  return {
    box,
    settings,
    save,
    get log() {
      return log;
    },
    async reopen() {
      await log.close();
      log = await openLog(settings);
    },
    async sql(...statements: string[]) {
      for (const statement of statements) await log.queries.$executeRawUnsafe(statement);
    },
    append: (data = {}) => log.write((transaction) => transaction.append({ type: 'test.noted', actor: ACTOR, data })),
    sign: () => signHead(log, settings),
    verify: (anchors = {}) => verifyDatabase(log, settings, anchors),
    async export(format: 'jsonl' | 'csv' = 'jsonl', filter = {}) {
      let text = '';
      for await (const piece of exportAudit(log, settings, format, filter)) text += piece;
      return text;
    },
  };
}

/** The same events with every link made anew, as someone who changed one would do. */
export function rechained(events: any[]) {
  let prev = '0'.repeat(64);
  return events.map(({ hash, ...event }, index) => {
    const body = { ...event, seq: index + 1, prev };
    prev = sha256(canonicalJson(body));
    return { ...body, hash: prev };
  });
}
