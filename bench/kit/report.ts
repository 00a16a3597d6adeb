import type { Summary } from './timing';

export const figure = (value: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: Math.abs(value) >= 1000 ? 4 : 3 });

/** "median (p99)". */
export const times = ({ median, p99 }: Summary): string => `${figure(median)} (${figure(p99)})`;

export const atMost = (value: number, target: number, unit = ''): string[] => [
  `${figure(value)}${unit}`,
  `≤ ${figure(target)}${unit}`,
  value <= target ? 'met' : '**missed**',
];

export const atLeast = (value: number, target: number, unit = ''): string[] => [
  `${figure(value)}${unit}`,
  `≥ ${figure(target)}${unit}`,
  value >= target ? 'met' : '**missed**',
];

/** Starts a Markdown table, and answers with the function that prints its rows. */
export function table(title: string, headers: string[]): (...cells: string[]) => void {
  const row = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  row(...headers);
  row(...headers.map(() => '---'));
  return row;
}
