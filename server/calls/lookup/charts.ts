import type { Database } from '../../db/database';
import { STATUSES, type Status } from '../status';
import { CallIndex } from './call-index';
import type { CallFilter } from './filter';
import { conditionsOf } from './segment';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 28 * DAY];
const [MIN_BARS, MAX_BARS] = [12, 100];
const WAIT_LIMITS = [10 * SECOND, 30 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR];
/** Weeks are counted from here, so that they start on a Monday. */
const FIRST_MONDAY = 4 * DAY;

/** Calls by time and status, and how long people took to decide. Days are those of UTC. */
export async function chartsOf(database: Database, filter: Omit<CallFilter, 'q'>) {
  const { segments } = await CallIndex.of(database);
  const conditions = conditionsOf(filter);
  const now = Date.now();
  const last = Math.min(conditions.to, Math.max(now, ...segments.map(({ latest }) => latest)));
  const first = Math.min(last, Math.max(conditions.from, Math.min(now, ...segments.map(({ earliest }) => earliest))));
  const step = STEPS.find((each) => last - first < each * MAX_BARS) ?? Math.ceil((last - first) / MAX_BARS / DAY) * DAY;
  const start = FIRST_MONDAY + Math.floor((Math.min(first, last - (MIN_BARS - 1) * step) - FIRST_MONDAY) / step) * step;
  const bars = Math.floor((last - start) / step) + 1;

  const counts = new Uint32Array(bars * STATUSES.length);
  const waits = new Uint32Array(WAIT_LIMITS.length + 1);
  let total = 0;
  for (const segment of segments) {
    const { createdAt, waited, codes } = segment;
    const rows = segment.select(conditions);
    total += rows.length;
    for (const row of rows) {
      const bar = Math.floor(((createdAt[row] as number) - start) / step);
      (counts[bar * STATUSES.length + (codes.status[row] as number)] as number)++;
      const wait = waited[row] as number;
      if (Number.isNaN(wait)) continue;
      let band = 0;
      while (wait >= (WAIT_LIMITS[band] ?? Infinity)) band++;
      (waits[band] as number)++;
    }
  }
  const statusesIn = (bar: number) =>
    Object.fromEntries(STATUSES.map((status, code) => [status, counts[bar * STATUSES.length + code]]));
  return {
    total,
    stepMs: step,
    volume: Array.from({ length: bars }, (_, bar) => ({
      at: new Date(start + bar * step).toISOString(),
      counts: statusesIn(bar) as Record<Status, number>,
    })),
    waits: Array.from(waits, (count, band) => ({ underMs: WAIT_LIMITS[band] ?? null, count })),
  };
}
