import { afterEach, expect, test, vi } from 'vitest';
import { Throttle } from './throttle';

afterEach(() => vi.useRealTimers());

test('made-up addresses and emails run into the limit of their connection, which ends after a minute', async () => {
  vi.useFakeTimers();
  const throttle = new Throttle();
  const guess = (index: number) => throttle.count(`${index}@example.com`, { peer: '::1', address: `${index}` }, false);
  const tries = await Promise.allSettled(Array.from({ length: 200 }, (_, index) => guess(index)));
  expect(tries.filter(({ status }) => status === 'fulfilled')).toHaveLength(150);
  vi.advanceTimersByTime(60_001);
  await expect(guess(0)).resolves.toBeTypeOf('function');
});
