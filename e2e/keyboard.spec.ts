import type { Page } from '@playwright/test';
import { decisionButton, expectOpen, queueRows } from './testing/console';
import { expect, test } from './testing/fixtures';

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

test('a whole review by keyboard', async ({ page, admin, agent, repo, product }) => {
  const calls = [];
  for (const name of ['one', 'two', 'three', 'four', 'five'])
    calls.push(await agent.submit('git_branch', { name }, { repo }));
  const [one, two, three, four, five] = calls;
  await expect(queueRows(page)).toHaveCount(5);
  await press(page, 'j', 'j', 'k');
  await expectOpen(page, two);

  await expect(decisionButton(page, 'Approve')).toBeEnabled();
  await press(page, 'Enter', 'a', 'Escape', 'Enter', 'j');
  await expectOpen(page, three);
  expect((await admin.get(two)).status).toBe('pending');

  await expect(decisionButton(page, 'Approve')).toBeEnabled();
  await press(page, 'a', 'Enter');
  await expectOpen(page, four);

  await press(page, 'd');
  await expect(page.getByLabel('Reason')).toBeFocused();
  await page.keyboard.type('ask jack');
  await press(page, 'Enter');
  await expectOpen(page, five);
  expect((await admin.get(four)).decisions).toMatchObject([{ verdict: 'deny', comment: 'ask jack' }]);

  await press(page, 'x', 'k', 'x', 'a');
  await expect(page.getByRole('button', { name: 'Approve 2 calls' })).toBeFocused();
  await press(page, 'Enter');
  await expect(page).toHaveTitle('(1) Inbox · Countersign');
  await expect(page.getByRole('dialog')).toBeHidden();
  for (const call of [two, three, five]) await agent.get(call, 30);
  expect(product.box.sh('git branch --format="%(refname:short)"', repo).split('\n')).toEqual([
    'five',
    'main',
    'three',
    'two',
  ]);

  await press(page, '/');
  await page.keyboard.type('BRANCH one');
  await press(page, 'Enter', 'j');
  await expect(queueRows(page)).toHaveCount(1);
  await expectOpen(page, one);

  await press(page, '?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
  await press(page, 'Escape', 'Control+k');
  await page.keyboard.type('agents');
  await press(page, 'Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Agents');
});

test('a held key counts once', async ({ page, admin, agent, repo }) => {
  const first = await agent.submit('git_branch', { name: 'first' }, { repo });
  const second = await agent.submit('git_branch', { name: 'second' }, { repo });
  await expect(decisionButton(page, 'Approve')).toBeEnabled();
  await page.keyboard.down('a');
  await page.keyboard.down('Enter');
  await expectOpen(page, second);
  await expect(decisionButton(page, 'Approve')).toBeEnabled();

  // Pressed again without having been released, a key repeats.
  await page.keyboard.down('a');
  await expect(decisionButton(page, 'Approve')).not.toBeFocused();
  await page.keyboard.up('a');
  await page.keyboard.press('a');
  await page.keyboard.down('Enter');
  await expect(decisionButton(page, 'Approve')).toBeFocused();
  expect((await admin.get(first, 30)).status).toBe('succeeded');
  expect((await admin.get(second, 1)).status).toBe('pending');
});

test('the chosen theme outlasts a reload', async ({ page, admin: _ }) => {
  await page.keyboard.press('Control+k');
  await page.keyboard.type('dark');
  await page.keyboard.press('Enter');
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});
