import { randomUUID } from 'node:crypto';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { SetupError } from '../errors';
import type { Database } from './database';
import { PrismaClient as PostgresClient } from './generated/postgresql/client';
import type { PrismaClient } from './generated/sqlite/client';
import { CREATE_MIGRATIONS_TABLE, missingMigrations } from './migrations';
import { WRITER_LOCK } from './postgres-locks';
import { GuardedPool, reasonOf } from './postgres-pool';
import { postgresRows } from './postgres-rows';
import { announceCommit, Session } from './postgres-session';

/** How long the database, or a host that holds the writer lock, may stay silent before it is given up. */
const PATIENCE_MS = 8000;
const OLDEST_VERSION = 14;

export async function openPostgres(connectionString: string, patienceMs = PATIENCE_MS): Promise<Database> {
  await withConnection(connectionString, migrate);
  const sender = randomUUID();
  const config = { connectionString, application_name: 'countersign', connectionTimeoutMillis: patienceMs };
  // One round trip. As on SQLite, every transaction is the only writer; and it is durable whatever the server's defaults.
  const begin = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on;
    SET LOCAL idle_in_transaction_session_timeout = ${patienceMs};
    SELECT pg_advisory_xact_lock(${WRITER_LOCK}); ${announceCommit(sender)}`;
  const pool = new GuardedPool({ ...config, statement_timeout: 3 * patienceMs, query_timeout: 4 * patienceMs }, begin);
  const session = new Session({ ...config, query_timeout: patienceMs }, pool, sender);
  const client = new PostgresClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 60_000, timeout: 60_000 },
  }) as unknown as PrismaClient;
  return {
    dialect: 'postgresql',
    client,
    peers: session,
    exclusively: (work) => client.$transaction((queries) => work(queries, postgresRows(queries))),
    mayHaveChanged: () => true,
    watch(onChange) {
      session.onChange = onChange;
      session.start();
    },
    async close() {
      await session.close();
      await client.$disconnect();
      if (!pool.ending) await pool.end();
    },
  };
}

/** A plain connection without time limits, for work on the whole database. */
export async function withConnection<Result>(
  connectionString: string,
  work: (connection: pg.Client) => Promise<Result>,
): Promise<Result> {
  const connection = await connect(connectionString).catch((error) => {
    throw new SetupError(`Cannot connect to PostgreSQL (${reasonOf(error)}). Check DATABASE_URL.`);
  });
  return work(connection).finally(() => connection.end());
}

async function connect(connectionString: string): Promise<pg.Client> {
  const connection = new pg.Client({ connectionString, connectionTimeoutMillis: PATIENCE_MS, keepAlive: true });
  // A failure also rejects the query that is under way.
  await connection.on('error', () => {}).connect();
  return connection;
}

/** Takes the writer lock only if there is something to do, so that a start or a command holds up no host. */
export async function migrate(connection: pg.Client): Promise<void> {
  const { rows } = await connection.query(`SELECT current_setting('server_version_num')::int / 10000 AS version,
    current_setting('server_encoding') AS encoding, to_regclass('migrations') IS NOT NULL AS prepared`);
  const [{ version, encoding, prepared }] = rows;
  if (version < OLDEST_VERSION || encoding !== 'UTF8') {
    throw new SetupError(
      `The database must be PostgreSQL ${OLDEST_VERSION} or later in UTF8, and this one is ${version} in ${encoding}.`,
    );
  }
  const missing = async () => {
    const applied = await connection.query<{ name: string }>('SELECT name FROM migrations');
    return missingMigrations(
      'postgresql',
      applied.rows.map(({ name }) => name),
    );
  };
  if (prepared && (await missing()).length === 0) return;
  await connection.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = ${PATIENCE_MS};
    SELECT pg_advisory_xact_lock(${WRITER_LOCK}); ${CREATE_MIGRATIONS_TABLE}`);
  for (const script of await missing()) await connection.query(script);
  await connection.query('COMMIT');
}
