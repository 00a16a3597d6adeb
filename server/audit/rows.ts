import type { Database } from '../db/database';

/** The little SQL that the two databases spell differently. */
const DIALECTS = {
  sqlite: {
    rows: (values: string) => `json_group_array(json_array(${values}))`,
    milliseconds: (column: string) => column,
    contains: (column: string, text: string) => `instr(${column}, ${text}) > 0`,
    among: (column: string, numbers: string) => `${column} IN (SELECT value FROM json_each('[' || ${numbers} || ']'))`,
  },
  postgresql: {
    rows: (values: string) => `json_agg(json_build_array(${values}))::text`,
    milliseconds: (column: string) => `(date_part('epoch', ${column}) * 1000)::bigint`,
    contains: (column: string, text: string) => `strpos(${column}, ${text}) > 0`,
    among: (column: string, numbers: string) => `${column} = ANY (string_to_array(${numbers}, ',')::int[])`,
  },
};

export const sqlOf = ({ dialect }: Database) => DIALECTS[dialect];

/** A row as `readRows` gives it: times are milliseconds. */
export type Plain<Row> = { [Key in keyof Row]: Row[Key] extends infer V ? (V extends Date ? number : V) : never };

/**
 * Reads many rows, in no set order, as one JSON text, which takes half the time of having the driver build each value.
 * `columns` maps each field to its SQL. Parameters in `source` must first appear in the order of their numbers.
 */
export async function readRows<Row>(
  database: Database,
  columns: Record<keyof Row, string>,
  source: string,
  ...parameters: (string | number)[]
): Promise<Row[]> {
  const sql = `SELECT ${jsonOf(database, columns)} AS json FROM ${source}`;
  const [result] = await database.client.$queryRawUnsafe<{ json: string | null }[]>(sql, ...parameters);
  return parseRows(columns, result?.json);
}

/** `readRows` for a table with a column of JSON, `field`, which is passed as lines instead of being escaped again. */
export async function readDocuments<Row>(
  database: Database,
  field: keyof Row & string,
  columns: Record<keyof Row, string>,
  source: string,
  ...parameters: number[]
): Promise<Row[]> {
  const others = { ...columns, [field]: '0' };
  const sql = `SELECT ${jsonOf(database, others)} AS json, string_agg(${columns[field]}, '\n') AS lines FROM ${source}`;
  const [result] = await database.client.$queryRawUnsafe<Record<string, string | null>[]>(sql, ...parameters);
  const rows = parseRows<Row>(columns, result?.json);
  const lines = result?.lines?.split('\n') ?? [];
  // Only a document that was tampered with holds a line break.
  if (lines.length !== rows.length) return readRows(database, columns, source, ...parameters);
  for (const [index, row] of rows.entries()) row[field] = lines[index] as Row[typeof field];
  return rows;
}

const jsonOf = (database: Database, columns: object) => sqlOf(database).rows(Object.values(columns).join(', '));

function parseRows<Row>(columns: Record<keyof Row, string>, json: string | null | undefined): Row[] {
  const fields = Object.keys(columns);
  return JSON.parse(json ?? '[]').map((values: unknown[]) => {
    const row: Record<string, unknown> = { ...columns };
    for (let index = 0; index < fields.length; index++) row[fields[index] as string] = values[index];
    return row;
  });
}

export const bySeq = (a: { seq: number }, b: { seq: number }): number => a.seq - b.seq;

export async function lastSeq({ client }: Database): Promise<number> {
  const [row] = await client.$queryRawUnsafe<{ seq: bigint | null }[]>('SELECT max(seq) AS seq FROM events');
  return Number(row?.seq ?? 0);
}
