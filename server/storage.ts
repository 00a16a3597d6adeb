import { AuditLog } from './audit/log';
import { openDatabase } from './db/database';
import { prepareDataFolder, type StorageSettings } from './settings';

export async function openLog({ data, databaseUrl }: StorageSettings): Promise<AuditLog> {
  return AuditLog.open(await openDatabase({ dataDir: prepareDataFolder(data), databaseUrl }));
}
