import { expect, test } from 'vitest';
import { gistOf } from './event-gist';

test('a gist names its values, leads with the telling ones, and leaves out ids and times', () => {
  const rule = { approvals: 2, branch: ['main', 'next'], createdAt: '2027-01-01', effect: 'ask', id: 'a1', repo: null };
  expect(gistOf({ data: { rule } })).toBe('effect: ask · approvals: 2 · branch: main, next');
});

test('a gist shortens commit ids', () => {
  expect(gistOf({ data: { branch: 'main', to: 'ab'.repeat(20) } })).toBe('branch: main · to: abababab');
});
