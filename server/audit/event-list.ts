import type { Queries } from '../db/database';
import { parseObject } from './chain-check';
import type { AuditEvent } from './event';
import type { AuditLog } from './log';
import { bySeq, readRows } from './rows';

const PAGE = 50;
const MAX_SHOWN_BYTES = 16_384;

/** Unchecked, so any part of it may be missing. */
export async function lastEventOf(queries: Queries, type: string): Promise<Partial<AuditEvent> | undefined> {
  const row = await queries.auditEvent.findFirst({ where: { type }, orderBy: { seq: 'desc' } });
  return row ? parseObject(row.body) : undefined;
}

/** One look-up in the index for each type, however many events there are. */
export async function eventTypes(queries: Queries): Promise<string[]> {
  const types: string[] = [];
  for (;;) {
    const where = { type: { gt: types.at(-1) ?? '' } };
    const next = await queries.auditEvent.findFirst({ where, orderBy: { type: 'asc' }, select: { type: true } });
    if (!next) return types;
    types.push(next.type);
  }
}

/** How many events came before `time`, by halving: the log is in order of time. */
async function countBefore({ queries, head }: AuditLog, time: number): Promise<number> {
  let [low, high] = [0, head.seq];
  while (low < high) {
    const seq = Math.ceil((low + high) / 2);
    const row = await queries.auditEvent.findUnique({ where: { seq }, select: { at: true } });
    if (row && row.at.getTime() >= time) high = seq - 1;
    else low = seq;
  }
  return low;
}

interface EventQuery {
  type?: string;
  from?: string;
  to?: string;
  cursor?: number | null;
}

/** Newest first. A very large event is listed without its data. */
export async function listEvents(log: AuditLog, { type, from, to, cursor }: EventQuery) {
  const after = from ? await countBefore(log, Date.parse(from)) : 0;
  const last = cursor ?? (to ? await countBefore(log, Date.parse(to) + 1) : log.head.seq);
  const rows = await readRows<{ seq: number; type: string; callId: string | null; hash: string; body: string }>(
    log.database,
    {
      seq: 'seq',
      type: 'type',
      callId: '"callId"',
      hash: 'hash',
      body: `CASE WHEN octet_length(body) <= ${MAX_SHOWN_BYTES} THEN body ELSE substr(body, 1, 1000) END`,
    },
    `(SELECT * FROM events WHERE seq > $1 AND seq <= $2 ${type ? 'AND type = $3' : ''}
      ORDER BY seq DESC LIMIT ${PAGE + 1}) AS page`,
    after,
    last,
    ...(type ? [type] : []),
  );
  const newestFirst = rows.sort(bySeq).reverse();
  const items = newestFirst.slice(0, PAGE).map(({ body, ...columns }) => {
    // Keys are sorted, so the start of a body that was cut still holds its actor and time.
    const whole = parseObject(body) ?? parseObject(`${body.slice(0, body.indexOf(',"data":'))}}`);
    const { at, actor, data } = (whole ?? {}) as Partial<AuditEvent>;
    return { ...columns, at, actor, data };
  });
  return { items, nextCursor: newestFirst[PAGE]?.seq ?? null };
}
