import { PrismaLibSql } from '@prisma/adapter-libsql';
import type Libsql from 'libsql';
import { LRUCache } from 'lru-cache';

type Client = ReturnType<PrismaLibSql['createClient']>;

/**
 * The stock client opens a connection for each transaction, which piles up descriptors and resets pragmas, and it
 * prepares each statement anew. This one keeps to one connection; the adapter's mutex holds other queries out of an
 * open transaction.
 */
export class OneConnectionAdapter extends PrismaLibSql {
  constructor(private readonly connection: Libsql.Database) {
    super({ url: 'file:unused' }, { timestampFormat: 'unixepoch-ms' });
  }

  override createClient(): Client {
    const { connection } = this;
    const statements = new LRUCache({ max: 300, memoMethod: (sql: string) => prepare(connection, sql) });
    const execute = ({ sql, args }: { sql: string; args: unknown[] }) =>
      statements.memo(sql)(args.map((value) => (typeof value === 'boolean' ? Number(value) : value)));
    const rollback = () => connection.inTransaction && connection.exec('ROLLBACK');
    const commit = () => {
      try {
        connection.exec('COMMIT');
      } finally {
        rollback();
      }
    };
    const transaction = () => {
      connection.exec('BEGIN IMMEDIATE');
      return { execute, commit, rollback };
    };
    return { execute, transaction, close: () => connection.close() } as unknown as Client;
  }
}

function prepare(connection: Libsql.Database, sql: string) {
  const statement = connection.prepare(sql);
  const described = statement.columns();
  const shape = { columns: described.map(({ name }) => name), columnTypes: described.map(({ type }) => type ?? '') };
  if (described.length === 0)
    return (args: unknown[]) => ({ ...shape, rows: [], rowsAffected: statement.run(args).changes });
  statement.raw(true);
  return (args: unknown[]) => ({ ...shape, rows: statement.all(args), rowsAffected: 0 });
}
