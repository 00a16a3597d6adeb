export const formatNumber = (value: number): string => value.toLocaleString('en');

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${formatNumber(count)} ${count === 1 ? noun : nouns}`;

export const shortHash = (hash: string): string => hash.slice(0, 8);

export const baseName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

/** In its largest unit: 45s, 12m, 3h, 2d. */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => milliseconds >= length) ?? ['s', 1000];
  return `${Math.max(0, Math.floor(milliseconds / size))}${unit}`;
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

export const formatDateTime = (time: string | number): string => {
  const date = new Date(time);
  // A commit can claim a date that no calendar holds.
  return Number.isNaN(date.getTime()) ? String(time) : DATE_TIME.format(date);
};
