import { expect, test } from 'vitest';
import { type Lane, Slots } from './slots';

function crowd(maxGitProcesses = 16, maxNetworkProcesses = 8) {
  const slots = new Slots({ maxGitProcesses, maxNetworkProcesses });
  const running: { lane: Lane; finish(): void }[] = [];
  return {
    slots,
    running,
    count: (lane: Lane) => running.filter((each) => each.lane === lane).length,
    add(count: number, lane: Lane, host?: string) {
      for (let added = 0; added < count; added++) {
        void slots.use({ lane, host }, () => new Promise<void>((finish) => running.push({ lane, finish })));
      }
    },
  };
}

test('a flood of reads leaves room for plans and approved calls, within the limit', () => {
  const { add, count } = crowd();
  for (const lane of ['read', 'plan', 'write'] as const) add(100, lane);
  expect([count('read'), count('plan'), count('write')]).toEqual([12, 2, 2]);
});

test('a stalled host leaves room for other hosts and for local work', () => {
  const { add, count } = crowd();
  add(100, 'network', 'stalled');
  expect(count('network')).toBe(6);
  add(100, 'network', 'other');
  add(100, 'read');
  expect([count('network'), count('read')]).toEqual([8, 4]);
});

test('a freed slot goes to an approved call before a read that has waited longer', async () => {
  const { add, running } = crowd(1);
  add(2, 'read');
  add(1, 'write');
  running[0].finish();
  await expect.poll(() => running.map(({ lane }) => lane)).toEqual(['read', 'write']);
});

test('a stop ends the wait for a slot', async () => {
  const { add, slots } = crowd(1);
  add(1, 'write');
  const stop = new AbortController();
  const waiting = slots.use({ lane: 'network' }, async () => stop.signal.aborted, stop.signal);
  stop.abort();
  expect(await waiting).toBe(true);
});
