import type { Queries } from './database';
import type { Rows } from './rows';

const quoted = (row: object) => Object.keys(row).map((name) => `"${name}"`);

/** Rows go as one JSON parameter, so that any number of them is one statement and one round trip. */
export const postgresRows = (queries: Queries): Rows => ({
  async insert(table, rows) {
    if (!rows[0]) return;
    const columns = quoted(rows[0]);
    const source = `json_populate_recordset(null::${table}, $1::text::json)`;
    await queries.$executeRawUnsafe(
      `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM ${source}`,
      JSON.stringify(rows, wellFormed),
    );
  },
  update(table, where, data) {
    const given = (row: object, at: number) =>
      `(SELECT ${quoted(row)} FROM json_populate_record(null::${table}, $${at}::text::json))`;
    return queries.$executeRawUnsafe(
      `UPDATE ${table} SET (${quoted(data)}) = ${given(data, 1)} WHERE (${quoted(where)}) = ${given(where, 2)}`,
      JSON.stringify(data, wellFormed),
      JSON.stringify(where),
    );
  },
});

/** PostgreSQL refuses a lone surrogate in JSON, which git's output of a name that is not UTF-8 can hold. */
const wellFormed = (_key: string, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value);
