import { afterEach, expect, test, vi } from 'vitest';
import { Unanswered } from './unanswered';

afterEach(() => vi.useRealTimers());

function agent() {
  const unanswered = new Unanswered();
  const submit = vi.fn(async () => ({}) as any);
  const ask = (ref: string, repo = '/a') => unanswered.attempt({ tool: 'git_checkout', params: { ref }, repo }, submit);
  return { ask, submit };
}

test('writes that timed out side by side are each found again', () => {
  const { ask, submit } = agent();
  for (const attempt of [ask('a'), ask('b')]) attempt.end({ answered: false });
  ask('b').end({ answered: true });
  expect(ask('a').isRepeat).toBe(true);
  expect(submit).toHaveBeenCalledTimes(2);
});

test('another write to the repository makes the same words a new request', () => {
  const { ask } = agent();
  ask('a').end({ answered: false });
  ask('a', '/other').end({ answered: false });
  ask('b').end({ answered: true });
  expect([ask('a').isRepeat, ask('a', '/other').isRepeat]).toEqual([false, true]);
});

test('a write is forgotten after ten minutes', () => {
  vi.useFakeTimers();
  const { ask } = agent();
  ask('a').end({ answered: false });
  vi.advanceTimersByTime(11 * 60_000);
  expect(ask('a').isRepeat).toBe(false);
});
