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
  const sql = `SELECT ${sqlOf(database).rows(Object.values(columns).join(', '))} AS json FROM ${source}`;
  const [result] = await database.client.$queryRawUnsafe<{ json: string | null }[]>(sql, ...parameters);
  const fields = Object.keys(columns);
  return JSON.parse(result?.json ?? '[]').map((values: unknown[]) => {
    const row: Record<string, unknown> = {};
    for (let index = 0; index < fields.length; index++) row[fields[index] as string] = values[index];
    return row;
  });
}

export const bySeq = (a: { seq: number }, b: { seq: number }): number => a.seq - b.seq;

export async function lastSeq({ client }: Database): Promise<number> {
  const [row] = await client.$queryRawUnsafe<{ seq: bigint | null }[]>('SELECT max(seq) AS seq FROM events');
  return Number(row?.seq ?? 0);
}
