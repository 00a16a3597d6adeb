import { expect, test } from 'vitest';
import { StderrReader } from './progress';

test('tells progress from words, however the text is cut, and keeps no secret or escape', () => {
  const text = [
    'remote: Enumerating objects: 12, done.        \n',
    'Receiving objects:  50% (6/12), 1.00 MiB | 2.00 MiB/s\rReceiving objects: 100% (12/12), done.\n',
    'remote: \n\x1b[31mremote: Error: 2 checks failed\x1b[0m\n',
    "fatal: unable to access 'https://user:hunter2@example.com/'",
  ].join('');
  const seen: object[] = [];
  const reader = new StderrReader((progress) => seen.push(progress));
  for (const character of text) reader.write(character);
  expect(seen).toEqual([
    { phase: 'Enumerating objects', detail: '12' },
    { phase: 'Receiving objects', percent: 50, detail: '6/12, 1.00 MiB | 2.00 MiB/s' },
    { phase: 'Receiving objects', percent: 100, detail: '12/12' },
  ]);
  expect(reader.end()).toBe(
    "remote: Error: 2 checks failed\nfatal: unable to access 'https://user:[redacted]@example.com/'",
  );
});

test('of a flood it keeps the start and the end', () => {
  const reader = new StderrReader(() => {});
  for (let line = 0; line < 10_000; line++) reader.write(`remote: ${line}\n`);
  const lines = reader.end().split('\n');
  expect([lines.length, lines[0], lines.at(-1)]).toEqual([100, 'remote: 0', 'remote: 9999']);
});
