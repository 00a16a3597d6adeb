import { randomUUID } from 'node:crypto';
import { inject } from 'vitest';

const made: string[] = [];

/** Whether this run of the test file is the one on PostgreSQL. */
export const onPostgres = Boolean(inject('postgresUrl'));

/** The rows of one statement, over a connection of its own. */
export async function queryPostgres(url: string, sql: string) {
  const connection = new (await import('pg')).Client(url);
  await connection.connect();
  return (await connection.query(sql).finally(() => connection.end())).rows;
}

/** The URL of a fresh, empty database for one test; undefined means SQLite in the data folder. */
export async function freshDatabaseUrl(): Promise<string | undefined> {
  if (!onPostgres) return undefined;
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await queryPostgres(inject('postgresUrl'), `CREATE DATABASE ${name}`);
  made.push(name);
  return new URL(name, inject('postgresUrl')).href;
}

export async function dropDatabases() {
  for (const name of made.splice(0)) await queryPostgres(inject('postgresUrl'), `DROP DATABASE ${name} WITH (FORCE)`);
}
