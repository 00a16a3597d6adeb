import { closeSync, existsSync, openSync } from 'node:fs';
import path from 'node:path';
import Libsql from 'libsql';
import { messageOf, SetupError } from '../errors';
import type { Database } from './database';
import { PrismaClient } from './generated/sqlite/client';
import { CREATE_MIGRATIONS_TABLE, missingMigrations } from './migrations';
import { SharedConnection } from './sqlite-adapter';

const WATCH_INTERVAL_MS = 200;

export const sqliteFile = (dataDir: string): string => path.join(dataDir, 'countersign.db');

/** What `move-to-postgres` renames the database to. */
export const movedSqliteFile = (dataDir: string): string => path.join(dataDir, 'moved-to-postgres.db');

export function openSqlite(dataDir: string): Database {
  if (existsSync(movedSqliteFile(dataDir)) && !existsSync(sqliteFile(dataDir)))
    throw new SetupError(`The database of ${dataDir} was moved to PostgreSQL. Set DATABASE_URL.`);
  const connection = connectSqlite(sqliteFile(dataDir));
  const shared = new SharedConnection(connection);
  const client = new PrismaClient({ adapter: shared.outside });
  // Prisma's own transactions build a new client each time, which costs more than the commit.
  const writer = new PrismaClient({ adapter: shared.inside });
  // data_version changes when another connection commits, and costs microseconds to ask.
  const dataVersion = connection.prepare('PRAGMA data_version').raw(true);
  const changeDetector = () => {
    let seen: unknown;
    return () => {
      const before = seen;
      [seen] = dataVersion.get([]) as unknown[];
      return seen !== before;
    };
  };
  let watcher: NodeJS.Timeout | undefined;
  return {
    dialect: 'sqlite',
    client,
    exclusively: (work) => shared.transact(() => work(writer, shared.rows)),
    mayHaveChanged: changeDetector(),
    watch(onChange) {
      const hasChanged = changeDetector();
      watcher = setInterval(() => hasChanged() && onChange(), WATCH_INTERVAL_MS).unref();
    },
    async close() {
      clearInterval(watcher);
      await Promise.all([client.$disconnect(), writer.$disconnect()]);
      await shared.close();
    },
  };
}

/** Opens or makes the file, and brings it to the current format. */
export function connectSqlite(file: string): Libsql.Database {
  try {
    // Closing any descriptor of a file drops this process's locks on it, so one that exists is left to SQLite.
    if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
    const connection = new Libsql(file);
    connection.exec('PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    // Four times the default, so that the pages which every commit touches are copied back less often.
    connection.exec('PRAGMA wal_autocheckpoint = 4000');
    migrate(connection);
    return connection;
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `Cannot open ${file} (${messageOf(error)}). Check its owner and the disk, or restore a backup.`,
    );
  }
}

function migrate(connection: Libsql.Database): void {
  // With foreign keys on, a table rebuild would null its children's keys; the pragma has no effect after BEGIN.
  connection.exec(`PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE; ${CREATE_MIGRATIONS_TABLE}`);
  try {
    const applied = connection.prepare('SELECT name FROM migrations').pluck().all() as string[];
    for (const script of missingMigrations('sqlite', applied)) connection.exec(script);
    connection.exec('COMMIT; PRAGMA foreign_keys = ON');
  } finally {
    if (connection.inTransaction) connection.exec('ROLLBACK');
  }
}
