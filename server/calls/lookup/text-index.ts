import { setImmediate as nextTurn } from 'node:timers/promises';
import { lastSeq, readRows } from '../../audit/rows';
import type { Database } from '../../db/database';

// The index holds, for each block of the log, the runs of one to three characters in its calls' text, as numbers.
// Unlike the databases' own trigram indexes it serves short queries and any script, and it is filled in the
// background, so submitting a call does not pay for it.

const BLOCK_EVENTS = 64;
const BLOCKS_PER_INSERT = 8;
const MAX_INDEXED_LENGTH = 16_384;
const MAX_QUERY_GRAMS = 24;
/** Marks a block with a text too long to index. Every search looks at such a block. */
const ANYTHING = 0;

const SQL = {
  sqlite: {
    block: 'rowid',
    insert: `INSERT INTO search_blocks (rowid, grams) SELECT value ->> 0, value ->> 1 FROM json_each($1)`,
    holding: `search_blocks MATCH '(' || replace($1, ' ', ' AND ') || ') OR ${ANYTHING}'`,
  },
  postgresql: {
    block: 'block',
    insert: `INSERT INTO search_blocks SELECT (value ->> 0)::int, string_to_array(value ->> 1, ' ')::int[]
      FROM json_array_elements($1::text::json) ON CONFLICT DO NOTHING`,
    // The subqueries hide the values from the planner, which for common ones would read every block instead.
    holding: `grams @> (SELECT string_to_array($1, ' ')::int[]) OR grams @> (SELECT ARRAY[${ANYTHING}])`,
  },
};

const blockOf = (seq: number) => Math.floor((seq - 1) / BLOCK_EVENTS);

function addGrams(grams: Set<number>, text: string, length: number): void {
  for (let start = 0; start + length <= text.length; start++) {
    let gram = length;
    for (let index = start; index < start + length; index++) gram = Math.imul(gram, 521) + text.charCodeAt(index);
    grams.add(gram & 0x3fffffff || 1);
  }
}

async function indexedBlocks({ client, dialect }: Database): Promise<number> {
  const sql = `SELECT ${SQL[dialect].block} AS block FROM search_blocks ORDER BY 1 DESC LIMIT 1`;
  const [last] = await client.$queryRawUnsafe<{ block: bigint }[]>(sql);
  return last ? Number(last.block) + 1 : 0;
}

/** Indexes the blocks that are complete. A call's text never changes, so none is ever indexed again. */
export async function indexText(database: Database, signal?: AbortSignal): Promise<void> {
  const complete = Math.floor((await lastSeq(database)) / BLOCK_EVENTS);
  for (let first = await indexedBlocks(database); first + BLOCKS_PER_INSERT <= complete; first += BLOCKS_PER_INSERT) {
    if (signal?.aborted) return;
    const calls = await readRows<{ seq: number; text: string | null }>(
      database,
      { seq: 'seq', text: `CASE WHEN octet_length("searchText") <= ${MAX_INDEXED_LENGTH} THEN "searchText" END` },
      'calls WHERE seq > $1 AND seq <= $2',
      first * BLOCK_EVENTS,
      (first + BLOCKS_PER_INSERT) * BLOCK_EVENTS,
    );
    const blocks = Array.from({ length: BLOCKS_PER_INSERT }, () => new Set<number>());
    for (const { seq, text } of calls) {
      const grams = blocks[blockOf(seq) - first] as Set<number>;
      if (text === null) grams.add(ANYTHING);
      else for (const length of [1, 2, 3]) addGrams(grams, text, length);
    }
    const rows = blocks.map((grams, index) => [first + index, [...grams].join(' ')]);
    await database.client.$executeRawUnsafe(SQL[database.dialect].insert, JSON.stringify(rows));
    await nextTurn();
  }
}

/** A test that is false for a range of calls which certainly does not hold `text`, given in search form. */
export async function mayHold(database: Database, text: string): Promise<(first: number, last: number) => boolean> {
  const all = new Set<number>();
  addGrams(all, text, Math.min(text.length, 3));
  const step = Math.ceil(all.size / MAX_QUERY_GRAMS);
  const grams = [...all].filter((_, index) => index % step === 0);
  const { block, holding } = SQL[database.dialect];
  const isRuledOut = new Uint8Array(await indexedBlocks(database)).fill(1);
  const rows = await readRows<{ block: number }>(
    database,
    { block: 'block' },
    `(SELECT ${block} AS block FROM search_blocks WHERE ${holding}) AS found`,
    grams.join(' '),
  );
  for (const row of rows) isRuledOut[row.block] = 0;
  return (first, last) => {
    for (let at = blockOf(first); at <= blockOf(last); at++) if (isRuledOut[at] !== 1) return true;
    return false;
  };
}
