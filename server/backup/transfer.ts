import type Libsql from 'libsql';
import type pg from 'pg';
import { migrate, withConnection } from '../db/postgres';
import { SERVERS_LOCK, WRITER_LOCK } from '../db/postgres-locks';
import { connectSqlite } from '../db/sqlite';
import { SetupError } from '../errors';
import { copyFromPostgres, copyToPostgres } from './tables';

/** A PostgreSQL database that no server runs on and no command writes to. */
export interface IdleDatabase {
  isEmpty(): Promise<boolean>;
  saveTo(sqliteFile: string): Promise<void>;
  /** All or nothing. Call it last: it commits. */
  replaceWith(sqliteFile: string): Promise<void>;
}

/** Writes one moment of a database that may be in use to a new SQLite file, and holds up no writer. */
export function snapshotPostgres(url: string, sqliteFile: string): Promise<void> {
  return withConnection(url, async (postgres) => {
    await postgres.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    await withSqlite(sqliteFile, (sqlite) => copyFromPostgres(postgres, sqlite));
  });
}

export function withIdlePostgres<Result>(url: string, work: (database: IdleDatabase) => Promise<Result>) {
  return withConnection(url, async (postgres) => {
    await keepServersOff(postgres);
    await migrate(postgres);
    await postgres.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on;
      SELECT pg_advisory_xact_lock(${WRITER_LOCK})`);
    return work({
      isEmpty: async () => (await postgres.query('SELECT 1 FROM events LIMIT 1')).rowCount === 0,
      saveTo: (file) => withSqlite(file, (sqlite) => copyFromPostgres(postgres, sqlite)),
      async replaceWith(file) {
        await withSqlite(file, (sqlite) => copyToPostgres(sqlite, postgres));
        await postgres.query('COMMIT');
      },
    });
  });
}

async function keepServersOff(postgres: pg.Client): Promise<void> {
  const { rows } = await postgres.query(`SELECT pg_try_advisory_lock(${SERVERS_LOCK}) AS taken`);
  if (!rows[0].taken)
    throw new SetupError('A server is running on that database. Stop the server on every host first.');
}

/** Leaves the file complete in itself, with nothing in its write-ahead log. */
async function withSqlite(file: string, work: (sqlite: Libsql.Database) => Promise<void>): Promise<void> {
  const sqlite = connectSqlite(file);
  try {
    await work(sqlite);
    sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  } finally {
    sqlite.close();
  }
}
