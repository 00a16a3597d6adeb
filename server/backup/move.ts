import { existsSync } from 'node:fs';
import { agreeOnKey } from '../audit/shared-key';
import { movedSqliteFile, sqliteFile } from '../db/sqlite';
import { SetupError } from '../errors';
import { lockDataFolder } from '../hosts/folder-lock';
import type { StorageSettings } from '../settings';
import { openLog } from '../storage';
import { moveSqlite } from './layout';
import { withIdlePostgres } from './transfer';

/** Copies every row in one transaction. The SQLite file is then renamed, so that the log cannot go on in two places. */
export async function moveToPostgres(settings: StorageSettings & { databaseUrl: string }): Promise<void> {
  const { data: dataDir, databaseUrl } = settings;
  const file = sqliteFile(dataDir);
  if (!existsSync(file)) throw new SetupError(`There is no SQLite database in ${dataDir}. Is --data right?`);
  const unlock = lockDataFolder(dataDir, 'Stop it before you move its data.');
  try {
    await withIdlePostgres(databaseUrl, async (postgres) => {
      if (!(await postgres.isEmpty()))
        throw new SetupError('That PostgreSQL database already holds an audit log. Name an empty one.');
      const log = await openLog({ ...settings, databaseUrl: undefined });
      await agreeOnKey(log, settings).finally(() => log.close());
      await postgres.replaceWith(file);
    });
    await moveSqlite(file, movedSqliteFile(dataDir));
  } finally {
    unlock();
  }
}
