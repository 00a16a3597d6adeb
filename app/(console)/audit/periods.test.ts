import { expect, test } from 'vitest';
import { periodsAt } from './periods';

test('periods reach back over the turn of the year and know a leap day', () => {
  expect(periodsAt(new Date('2028-01-02T23:30:00Z'))).toMatchObject({
    'Last 7 days': { from: '2027-12-27', to: '2028-01-02' },
    'Last quarter': { from: '2027-10-01', to: '2027-12-31' },
    'Last year': { from: '2027-01-01', to: '2027-12-31' },
  });
  expect(periodsAt(new Date('2028-03-31T00:00:00Z'))['Last month']).toEqual({ from: '2028-02-01', to: '2028-02-29' });
});
