import clsx from 'clsx';
import { useSyncExternalStore } from 'react';
import { formatDateTime, formatDuration } from './format';

const MINUTE = 60_000;
const MONTH = 30 * 24 * 60 * MINUTE;

const watchers = new Set<() => void>();
let ticker: ReturnType<typeof setInterval> | undefined;

function tick() {
  for (const notify of watchers) notify();
}

function watchClock(watcher: () => void) {
  if (watchers.size === 0) ticker = setInterval(tick, 1000);
  watchers.add(watcher);
  return () => {
    watchers.delete(watcher);
    if (watchers.size === 0) clearInterval(ticker);
  };
}

/** Renders again only when what `read` makes of the time changes. It must return a primitive. */
export function useClock<Value extends string | number | boolean>(read: (now: number) => Value): Value {
  const snapshot = () => read(Date.now());
  return useSyncExternalStore(watchClock, snapshot, snapshot);
}

function relative(at: string, now: number): string {
  const age = now - Date.parse(at);
  if (!(Math.abs(age) < MONTH)) return new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
  if (Math.abs(age) < MINUTE) return 'just now';
  return age > 0 ? `${formatDuration(age)} ago` : `in ${formatDuration(-age)}`;
}

/** "3m ago", with the exact time as its tooltip, or the exact time itself. */
export function Time({ at, exact, className }: { at: string; exact?: boolean; className?: string }) {
  const text = useClock((now) => (exact ? formatDateTime(at) : relative(at, now)));
  return (
    <time dateTime={at} title={formatDateTime(at)} className={clsx('whitespace-nowrap tabular-nums', className)}>
      {text}
    </time>
  );
}

export function TimeLeft({ until, short, className }: { until: string; short?: boolean; className?: string }) {
  const left = useClock((now) => formatDuration(Date.parse(until) - now));
  const soon = useClock((now) => Date.parse(until) - now < 5 * MINUTE);
  return (
    <time
      dateTime={until}
      title={`Until ${formatDateTime(until)}`}
      className={clsx('whitespace-nowrap tabular-nums', soon && 'font-medium text-warning', className)}
    >
      {left}
      <span className={clsx(short && 'sr-only')}> left</span>
    </time>
  );
}
