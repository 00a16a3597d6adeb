import type Libsql from 'libsql';
import type pg from 'pg';

const BATCH_BYTES = 2 * 1024 * 1024;
const FETCH_ROWS = 200;

type Row = Record<string, unknown>;

interface Table {
  name: string;
  columns: { name: string; type: string }[];
}

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

/**
 * Every model's table, each after those that it refers to. They are read from the schema, so a new one cannot be
 * forgotten. The search index is left out, being a virtual table: the server builds it anew.
 */
function tablesOf(sqlite: Libsql.Database): Table[] {
  const namesFrom = (sql: string, ...args: string[]) => sqlite.prepare(sql).pluck().all(args) as string[];
  const ordered = new Set<string>();
  const add = (name: string) => {
    for (const parent of namesFrom('SELECT "table" FROM pragma_foreign_key_list(?)', name))
      if (parent !== name) add(parent);
    ordered.add(name);
  };
  namesFrom(`SELECT name FROM pragma_table_list
    WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*' AND name != 'migrations'`).forEach(add);
  const columns = sqlite.prepare('SELECT name, type FROM pragma_table_info(?)');
  return [...ordered].map((name) => ({ name, columns: columns.all([name]) as Table['columns'] }));
}

/** Replaces all that PostgreSQL holds. The caller has begun a transaction there. */
export async function copyToPostgres(sqlite: Libsql.Database, postgres: pg.Client): Promise<void> {
  const { rows: present } = await postgres.query<{ name: string }>(
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'search_blocks'",
  );
  const tables = tablesOf(sqlite);
  await postgres.query(`TRUNCATE ${[...tables, ...present].map(({ name }) => quoted(name))}`);
  for (const table of tables) {
    const name = quoted(table.name);
    for (const batch of batchesOf(sqlite, table))
      await postgres.query(`INSERT INTO ${name} SELECT * FROM json_populate_recordset(NULL::${name}, $1)`, [batch]);
    for (const column of table.columns.filter(({ type }) => type === 'INTEGER')) {
      // Does nothing for a column that counts by no sequence.
      const next = `SELECT setval(pg_get_serial_sequence($1, $2), max(${quoted(column.name)})) FROM ${name}`;
      await postgres.query(next, [name, column.name]);
    }
    await postgres.query(`ANALYZE ${name}`);
  }
}

/** JSON lists of rows. SQLite holds a time as milliseconds. */
function* batchesOf(sqlite: Libsql.Database, { name, columns }: Table): Generator<string> {
  const times = columns.filter(({ type }) => type === 'DATETIME');
  let batch = '';
  for (const row of sqlite.prepare(`SELECT * FROM ${quoted(name)}`).iterate() as Iterable<Row>) {
    for (const time of times) if (row[time.name] !== null) row[time.name] = new Date(row[time.name] as number);
    batch += `,${JSON.stringify(row)}`;
    if (batch.length < BATCH_BYTES) continue;
    yield `[${batch.slice(1)}]`;
    batch = '';
  }
  if (batch) yield `[${batch.slice(1)}]`;
}

/** Fills an empty SQLite database. The caller has begun a transaction on PostgreSQL that sees one moment. */
export async function copyFromPostgres(postgres: pg.Client, sqlite: Libsql.Database): Promise<void> {
  sqlite.exec('BEGIN');
  for (const { name, columns } of tablesOf(sqlite)) {
    const insert = sqlite.prepare(`INSERT INTO ${quoted(name)} VALUES (${columns.map(() => '?')})`);
    await postgres.query(`DECLARE source NO SCROLL CURSOR FOR SELECT row_to_json(t.*) AS row FROM ${quoted(name)} t`);
    for (let more = true; more; ) {
      const { rows } = await postgres.query<{ row: Row }>(`FETCH ${FETCH_ROWS} source`);
      for (const { row } of rows) insert.run(columns.map((column) => sqliteValue(row[column.name], column.type)));
      more = rows.length === FETCH_ROWS;
    }
    await postgres.query('CLOSE source');
  }
  sqlite.exec('COMMIT');
}

function sqliteValue(value: unknown, type: string): unknown {
  if (typeof value === 'boolean') return Number(value);
  return type === 'DATETIME' && value !== null ? Date.parse(`${value}Z`) : value;
}
