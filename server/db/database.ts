import { setFlagsFromString } from 'node:v8';
import type { Prisma, PrismaClient } from './generated/sqlite/client';
import type { Rows } from './rows';

export type Queries = Prisma.TransactionClient;

/** The other hosts on a shared database. */
export interface Peers {
  /** Takes the name for as long as this process lives. False if a running server has it. */
  claim(host: string): Promise<boolean>;
  runningAmong(hosts: string[]): Promise<string[]>;
  /** To the hosts that listen right now; never stored. It must stay under 7,900 bytes. */
  send(message: string): Promise<void>;
  /** A message that `onMessage` rejects is dropped. */
  listen(onMessage: (message: string) => Promise<void>): void;
}

/** Queries are typed against the SQLite client and run unchanged on both databases. */
export interface Database {
  dialect: 'sqlite' | 'postgresql';
  client: PrismaClient;
  /** Absent on SQLite, which has one host. */
  peers?: Peers;
  /** Runs `work` as the only writer, across processes and hosts, and commits durably. */
  exclusively<Result>(work: (queries: Queries, rows: Rows) => Promise<Result>): Promise<Result>;
  /** False only if it is certain that no other process has committed since this was last asked. */
  mayHaveChanged(): boolean;
  /** Calls back soon after another process commits. Only a hint: the tables are the truth. */
  watch(onChange: () => void): void;
  close(): Promise<void>;
}

export interface DatabaseLocation {
  dataDir: string;
  databaseUrl?: string;
}

/** Opens the database and brings it to the current format. */
export async function openDatabase({ dataDir, databaseUrl }: DatabaseLocation): Promise<Database> {
  // Prisma's query compiler is WebAssembly whose answers are cached. Optimising it would cost 20 MiB and gain nothing.
  setFlagsFromString('--liftoff-only');
  if (databaseUrl) return (await import('./postgres')).openPostgres(databaseUrl);
  return (await import('./sqlite')).openSqlite(dataDir);
}
