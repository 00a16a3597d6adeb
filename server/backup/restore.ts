import { existsSync } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { checkpointFolder } from '../audit/checkpoint-files';
import type { Actor } from '../audit/event';
import { keyText, loadSigningKey, signingKeyFile } from '../audit/signing-key';
import { sqliteFile } from '../db/sqlite';
import { SetupError } from '../errors';
import { undoFolder } from '../git/snapshots/archive';
import { lockDataFolder } from '../hosts/folder-lock';
import { prepareDataFolder, type StorageSettings } from '../settings';
import { openLog } from '../storage';
import { moveIfPresent, moveSqlite } from './layout';
import { stage } from './staging';
import type { IdleDatabase } from './transfer';

const PARTS = [checkpointFolder, (data: string) => signingKeyFile({ data }), undoFolder];

/** Nothing is touched until the backup is unpacked and checked. What was there is kept as a data folder of its own. */
export async function restore(given: StorageSettings, backup: string, actor: Actor) {
  const settings = { ...given, data: prepareDataFolder(given.data) };
  const { data, databaseUrl } = settings;
  const unlock = lockDataFolder(data, 'Stop it before you restore.');
  const staging = path.join(data, 'restoring');
  const aside = path.join(data, `replaced-${new Date().toISOString().replaceAll(':', '')}`);

  async function replace(postgres?: IdleDatabase) {
    const summary = await stage(backup, staging, data, actor);
    await matchOutsideKey(settings, staging);
    if (postgres && !(await postgres.isEmpty())) {
      await mkdir(aside, { mode: 0o700 });
      await postgres.saveTo(sqliteFile(aside));
    }
    await postgres?.replaceWith(sqliteFile(staging));
    if (!postgres) await moveSqlite(sqliteFile(data), sqliteFile(aside));
    for (const part of PARTS) {
      await moveIfPresent(part(data), part(aside));
      await moveIfPresent(part(staging), part(data));
    }
    if (!postgres) await moveIfPresent(sqliteFile(staging), sqliteFile(data));
    return { ...summary, aside: existsSync(aside) ? aside : undefined };
  }

  try {
    await rm(staging, { recursive: true, force: true });
    await mkdir(staging, { mode: 0o700 });
    if (!databaseUrl) return await replace();
    const summary = await (await import('./transfer')).withIdlePostgres(databaseUrl, replace);
    // Opening it records the key, before another host can make one.
    await (await openLog(settings)).close();
    return summary;
  } finally {
    await rm(staging, { recursive: true, force: true });
    unlock();
  }
}

/** A key that `--signing-key` names may serve other hosts too, so it is put back if it is lost but never replaced. */
async function matchOutsideKey({ data, signingKey }: StorageSettings, staging: string): Promise<void> {
  if (!signingKey || signingKey === signingKeyFile({ data })) return;
  const staged = { data: staging };
  if (!existsSync(signingKey)) await copyFile(signingKeyFile(staged), signingKey);
  if (keyText(await loadSigningKey({ data, signingKey })) !== keyText(await loadSigningKey(staged)))
    throw new SetupError(`${signingKey} is not the key that signed this backup. Move it away, and restore again.`);
  await rm(signingKeyFile(staged));
}
