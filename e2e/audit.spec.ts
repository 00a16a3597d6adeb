import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import Libsql from 'libsql';
import { auditRows } from './testing/console';
import { expect, expectAccessible, test } from './testing/fixtures';

async function download(page: Page, item: string | RegExp) {
  await page.getByRole('button', { name: 'Export' }).click();
  const arriving = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: item }).click();
  return (await arriving).path();
}

test('every push to main this quarter takes three choices and exports as a signed report', async ({
  page,
  product,
  admin,
  agent,
  repo,
}) => {
  const git = (script: string) => product.box.sh(script, repo);
  git(`git clone -q --bare . ../origin.git; git remote add origin file://${product.box.workspace}/origin.git
       git fetch -q; git branch side; git commit -q --allow-empty -m third`);
  const [before, after] = [git('git rev-parse HEAD~'), git('git rev-parse HEAD')];
  for (const branch of ['main', 'side']) await admin.approve(await agent.submit('git_push', { branch }, { repo }));
  await agent.submit('git_status', {}, { repo });

  await page.goto('/audit');
  const rows = auditRows(page);
  await expect(rows).toHaveCount(3);
  await page.getByLabel('Tool', { exact: true }).selectOption('git_push');
  await page.getByLabel('Branch', { exact: true }).fill('main');
  await page.getByLabel('Period').selectOption('Last quarter');
  await expect(page.getByText('No call matches')).toBeVisible();
  await page.getByLabel('Period').selectOption('This quarter');
  await expect(rows).toHaveCount(1);

  await page.reload();
  await expect(rows).toHaveCount(1);
  await expect(rows).toContainText('admin@example.com');
  await expect(rows).toContainText(new RegExp(`${before.slice(0, 7)}\\w* → ${after.slice(0, 7)}`));
  await expect(page.getByRole('heading', { name: '1 call', exact: true })).toBeVisible();
  await expectAccessible(page);

  const report = await download(page, /CSV/);
  expect(readFileSync(report, 'utf8')).toContain(`${before},${after},admin@example.com`);
  const verified = await product.cli('audit', 'verify', report, '--key', await download(page, /Public key/));
  expect(verified).toMatch(/^Verified a report of 1 call .*"branch":"main"/);
});

test('search follows the URL, new calls arrive live, and markup stays text', async ({
  page,
  admin: _,
  agent,
  repo,
}) => {
  await page.goto('/audit?q=überall');
  await expect(page.getByText('No call matches')).toBeVisible();
  await agent.submit('git_branch', { name: 'other' }, { repo });
  await agent.submit('git_branch', { name: '<b>bold</b>' }, { repo, intent: 'ÜBERALL \u202Etxt' });
  const rows = auditRows(page);
  await expect(rows).toHaveCount(1);
  await expect(rows).toContainText('<b>bold</b>');
  await page.getByRole('button', { name: 'Clear' }).click();
  await expect(rows).toHaveCount(2);

  await page.getByRole('button', { name: 'Events' }).click();
  await page.getByLabel('Event type').selectOption('call.submitted');
  const events = page.getByRole('table', { name: 'Events' }).getByRole('button');
  await expect(events).toHaveText(['call.submitted', 'call.submitted']);
  await expectAccessible(page);
  await events.first().click();
  await expect(page.getByRole('dialog')).toContainText('U+202E');
  await expectAccessible(page);
});

test('the page shows the last verification, and names a changed event', async ({ page, product, admin: _ }) => {
  await page.goto('/audit');
  await page.getByRole('button', { name: 'Verify now' }).click();
  await expect(page.getByText('The log passed its last verification')).toBeVisible();

  const database = new Libsql(path.join(product.box.data, 'countersign.db'));
  database.exec(
    `PRAGMA busy_timeout = 5000; UPDATE events SET body = replace(body, '"at":"2', '"at":"1') WHERE seq = 2`,
  );
  database.close();
  await page.getByRole('button', { name: 'Verify now' }).click();
  await expect(page.getByText('Event 2 was changed')).toBeVisible();
  await page.reload();
  await expect(page.getByText('The log fails verification')).toBeVisible();
  await expectAccessible(page);
});

test('a period of one’s own is given as two dates, and outlasts a reload', async ({ page, admin: _, agent, repo }) => {
  await agent.submit('git_status', {}, { repo });
  await page.goto('/audit');
  await expect(auditRows(page)).toHaveCount(1);
  await page.getByLabel('Period').selectOption('Custom');
  await page.getByLabel('To (UTC)').fill('2020-02-03');
  await expect(page).toHaveURL(/to=2020-02-03/);
  await page.reload();
  await expect(page.getByText('No call matches')).toBeVisible();
  await expect(page.getByLabel('To (UTC)')).toHaveValue('2020-02-03');
});
