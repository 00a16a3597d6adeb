export interface Period {
  from: string | null;
  to: string | null;
}

/** Whole days in UTC, as the API reads a plain date, so that a link means the same to whoever opens it. */
export function periodsAt(now: Date): Record<string, Period> {
  const [year, month, today] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  const quarter = month - (month % 3);
  const day = (inMonth: number, date: number) => new Date(Date.UTC(year, inMonth, date)).toISOString().slice(0, 10);
  const months = (first: number, count: number) => ({ from: day(first, 1), to: day(first + count, 0) });
  const lastDays = (count: number) => ({ from: day(month, today - count + 1), to: day(month, today) });
  return {
    'All time': { from: null, to: null },
    Today: lastDays(1),
    'Last 7 days': lastDays(7),
    'Last 30 days': lastDays(30),
    'This month': months(month, 1),
    'Last month': months(month - 1, 1),
    'This quarter': months(quarter, 3),
    'Last quarter': months(quarter - 3, 3),
    'This year': months(0, 12),
    'Last year': months(-12, 12),
  };
}
