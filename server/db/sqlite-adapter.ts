import { PrismaLibSql } from '@prisma/adapter-libsql';
import type Libsql from 'libsql';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Rows } from './rows';

type Client = ReturnType<PrismaLibSql['createClient']>;

interface Query {
  sql: string;
  args: unknown[];
}

/**
 * One connection, taken in turns. The stock client opens one for each transaction, which piles up descriptors and
 * resets pragmas, and it prepares each statement anew.
 */
export class SharedConnection {
  private readonly inTurn = pLimit(1);
  private readonly statements = new LRUCache({ max: 300, memoMethod: (sql: string) => prepare(this.connection, sql) });

  constructor(private readonly connection: Libsql.Database) {}

  /** Its queries wait for an open transaction to end, and so never become part of it. */
  readonly outside = new Adapter({
    execute: (query: Query) => this.inTurn(() => this.execute(query)),
    transaction: () => Promise.reject(new Error('Write through Database.exclusively')),
    close() {},
  });

  /** Its queries belong to the open transaction, and so do the ones that Prisma would wrap in one of their own. */
  readonly inside = new Adapter({
    execute: (query: Query) => this.executeInside(query),
    transaction: () => ({ execute: (query: Query) => this.executeInside(query), commit() {}, rollback() {} }),
    close() {},
  });

  readonly rows: Rows = {
    insert: async (table, rows) => {
      const columns = Object.keys(rows[0] ?? {});
      const sql = `INSERT INTO ${table} (${columns.map((name) => `"${name}"`)}) VALUES (${columns.map(() => '?')})`;
      for (const row of rows) this.executeInside({ sql, args: columns.map((name) => Reflect.get(row, name)) });
    },
    update: async (table, where, data) => {
      const equal = (row: object) => Object.keys(row).map((name) => `"${name}" = ?`);
      const sql = `UPDATE ${table} SET ${equal(data)} WHERE ${equal(where).join(' AND ')}`;
      return this.executeInside({ sql, args: [...Object.values(data), ...Object.values(where)] }).rowsAffected;
    },
  };

  transact<Result>(work: () => Promise<Result>): Promise<Result> {
    const { connection } = this;
    return this.inTurn(async () => {
      connection.exec('BEGIN IMMEDIATE');
      try {
        const result = await work();
        connection.exec('COMMIT');
        return result;
      } finally {
        if (connection.inTransaction) connection.exec('ROLLBACK');
      }
    });
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.connection.close());
  }

  private execute({ sql, args }: Query) {
    return this.statements.memo(sql)(args.map(stored));
  }

  private executeInside(query: Query) {
    // SQLite rolls back by itself on a full disk, and what came after would commit alone.
    if (!this.connection.inTransaction) throw new Error('The transaction has ended');
    return this.execute(query);
  }
}

class Adapter extends PrismaLibSql {
  constructor(private readonly client: object) {
    super({ url: 'file:unused' }, { timestampFormat: 'unixepoch-ms' });
  }

  override createClient(): Client {
    return this.client as Client;
  }
}

const stored = (value: unknown) => (typeof value === 'boolean' || value instanceof Date ? Number(value) : value);

function prepare(connection: Libsql.Database, sql: string) {
  const statement = connection.prepare(sql);
  const described = statement.columns();
  const shape = { columns: described.map(({ name }) => name), columnTypes: described.map(({ type }) => type ?? '') };
  if (described.length === 0)
    return (args: unknown[]) => ({ ...shape, rows: [], rowsAffected: statement.run(args).changes });
  statement.raw(true);
  return (args: unknown[]) => ({ ...shape, rows: statement.all(args), rowsAffected: 0 });
}
