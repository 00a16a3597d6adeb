import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { messageOf, SetupError } from '../errors';
import type { Database } from './database';
import { PrismaClient as PostgresClient } from './generated/postgresql/client';
import type { PrismaClient } from './generated/sqlite/client';
import { CREATE_MIGRATIONS_TABLE, missingMigrations } from './migrations';

const WRITER_LOCK = 4180;
const WATCH_INTERVAL_MS = 200;

export async function openPostgres(connectionString: string): Promise<Database> {
  await migrate(connectionString);
  const client = new PostgresClient({
    adapter: new PrismaPg({ connectionString }),
    transactionOptions: { maxWait: 10_000, timeout: 60_000 },
  }) as unknown as PrismaClient;
  let watcher: NodeJS.Timeout | undefined;
  return {
    dialect: 'postgresql',
    client,
    exclusively: (work) =>
      client.$transaction(async (queries) => {
        await queries.$executeRaw`SELECT pg_advisory_xact_lock(${WRITER_LOCK})`;
        return work(queries);
      }),
    mayHaveChanged: () => true,
    watch(onChange) {
      watcher = setInterval(onChange, WATCH_INTERVAL_MS).unref();
    },
    async close() {
      clearInterval(watcher);
      await client.$disconnect();
    },
  };
}

async function migrate(connectionString: string): Promise<void> {
  const connection = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
  await connection.connect().catch((error) => {
    throw new SetupError(`Cannot reach PostgreSQL (${messageOf(error)}). Check DATABASE_URL.`);
  });
  try {
    await connection.query(`BEGIN; SELECT pg_advisory_xact_lock(${WRITER_LOCK}); ${CREATE_MIGRATIONS_TABLE}`);
    const { rows } = await connection.query<{ name: string }>('SELECT name FROM migrations');
    for (const script of missingMigrations(
      'postgresql',
      rows.map(({ name }) => name),
    ))
      await connection.query(script);
    await connection.query('COMMIT');
  } finally {
    await connection.end();
  }
}
