import path from 'node:path';
import Libsql from 'libsql';
import { messageOf, SetupError, systemErrorCode } from '../errors';

/**
 * Keeps every other server, restore and move off the data folder, and returns the release. Node has no file locks, so
 * this borrows SQLite's: the kernel holds it, and frees it the moment the process ends.
 */
export function lockDataFolder(dataDir: string, advice: string): () => void {
  const file = path.join(dataDir, 'server.lock');
  let lock: Libsql.Database | undefined;
  try {
    lock = new Libsql(file);
    // The wait covers a killed server that the kernel is still clearing away.
    lock.exec('PRAGMA busy_timeout = 500; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock?.close();
    if (systemErrorCode(error) === 'SQLITE_BUSY')
      throw new SetupError(`A server is already running on the data folder ${dataDir}. ${advice}`);
    throw new SetupError(`Cannot lock ${file} (${messageOf(error)}). Check its owner and the disk.`);
  }
  return () => void lock.close();
}
