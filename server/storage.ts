import { AuditLog } from './audit/log';
import { agreeOnKey } from './audit/shared-key';
import { openDatabase } from './db/database';
import { prepareDataFolder, type StorageSettings } from './settings';

export async function openLog(settings: StorageSettings): Promise<AuditLog> {
  const database = await openDatabase({ dataDir: prepareDataFolder(settings.data), databaseUrl: settings.databaseUrl });
  try {
    const log = await AuditLog.open(database);
    if (database.peers) await agreeOnKey(log, settings);
    return log;
  } catch (error) {
    await database.close();
    throw error;
  }
}
