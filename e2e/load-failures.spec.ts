import type { Page } from '@playwright/test';
import { auditRows } from './testing/console';
import { expect, test } from './testing/fixtures';

/** Drops the requests that match while `act` runs; the failure must be stated, and gone after Try again. */
async function expectRecovery(page: Page, what: string, requests: RegExp, act: () => Promise<unknown>) {
  await page.route(requests, (route) => route.abort());
  await act();
  const alert = page.getByRole('alert').filter({ hasText: `${what} could not be loaded` });
  await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Live');
  await expect(alert).toBeVisible();
  await page.unroute(requests);
  await alert.getByRole('button', { name: 'Try again' }).click();
  await expect(alert).toBeHidden();
}

test('a part of a page that cannot be loaded says so, and can be tried again', async ({ page, admin: _ }) => {
  for (const [link, what, requests] of [
    ['Audit', 'The last verification', /audit\.state/],
    ['Rules', 'Presets', /rules\.presets/],
    ['Audit', 'The charts', /audit\.charts/],
    ['Rules', 'Suggestions', /rules\.suggestions/],
    ['Audit', 'The filters’ choices', /audit\.choices/],
  ] as const) {
    await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Live');
    await expectRecovery(page, what, requests, () => page.getByRole('link', { name: link }).click());
  }
});

test('older calls that cannot be loaded can be tried again', async ({ page, admin: _, agent, repo }) => {
  for (let count = 0; count < 51; count++) await agent.submit('git_branch_list', {}, { repo });
  await page.goto('/audit');
  await expect(auditRows(page)).toHaveCount(50);
  await expectRecovery(page, 'Older entries', /calls\.list.*cursor/, () =>
    page.getByRole('button', { name: 'Show older' }).click(),
  );
  await expect(auditRows(page)).toHaveCount(51);
});
