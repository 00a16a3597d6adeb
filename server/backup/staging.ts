import { existsSync } from 'node:fs';
import { cp, readFile } from 'node:fs/promises';
import path from 'node:path';
import Libsql from 'libsql';
import { checkpointFolder } from '../audit/checkpoint-files';
import { recordRestore, signHead } from '../audit/checkpoints';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import type { Patch } from '../calls/record';
import { UNFINISHED } from '../calls/status';
import { cancelled } from '../calls/steps';
import { CallStore } from '../calls/store';
import { sqliteFile } from '../db/sqlite';
import { openLog } from '../storage';
import { MANIFEST, manifestSchema } from './layout';
import { unpackFiles } from './packed-files';
import { unseal } from './seal';

const UNSURE = 'The data was restored from a backup in which this call was unfinished, and it may have run since.';
const ADVICE = `${UNSURE} Check the repository before you ask again.`;

/** Turns a backup into a whole data folder at `staging` that is safe to go live. `dataDir` is only read. */
export async function stage(backup: string, staging: string, dataDir: string, actor: Actor) {
  await unseal(backup, sqliteFile(staging));
  const sqlite = new Libsql(sqliteFile(staging));
  try {
    unpackFiles(sqlite, staging);
  } finally {
    sqlite.close();
  }
  const { at, checkpoint } = manifestSchema.parse(JSON.parse(await readFile(path.join(staging, MANIFEST), 'utf8')));
  // They tell the log how much of it the restore drops.
  if (existsSync(checkpointFolder(dataDir)))
    await cp(checkpointFolder(dataDir), checkpointFolder(staging), { recursive: true });

  const location = { data: staging };
  const log = await openLog(location);
  try {
    const events = log.head.seq;
    const fault = await recordRestore(log, location, { actor, backedUp: checkpoint, data: { backupAt: at } });
    const store = new CallStore(log);
    const ended = await log.write((transaction) => endWhatWasLive(transaction, store, actor));
    if (!fault) await signHead(log, location);
    await log.queries.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`;
    return { at, events, fault, ...ended };
  } finally {
    await log.close();
  }
}

/** Since the backup, any of its calls may have run and any of its tokens may have been revoked. */
async function endWhatWasLive(transaction: Transaction, store: CallStore, actor: Actor) {
  const { queries } = transaction;
  const calls = await queries.call.findMany({ where: { status: { in: UNFINISHED } }, select: { id: true } });
  const interrupted: Patch = { status: 'interrupted', error: { code: 'interrupted', message: ADVICE } };
  for (const { id } of calls) {
    await store.changeIn(transaction, id, ({ status }) => [
      { actor, patch: status === 'running' ? interrupted : cancelled(ADVICE) },
    ]);
  }
  const data = { callsEnded: calls.length, tokensRevoked: (await queries.token.deleteMany()).count };
  transaction.append({ type: 'data.restored', actor, data });
  return data;
}
