import type { Page } from '@playwright/test';
import { Webhook } from 'standardwebhooks';
import { startReceiver } from '../server/notify/testing/receiver';
import { apiFor } from '../server/testing/api';
import { expect, expectAccessible, PASSWORD, signIn, test } from './testing/fixtures';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const row = (page: Page, table: string, text: string) =>
  page.getByRole('table', { name: table }).getByRole('row').filter({ hasText: text });

async function takeSecret(page: Page, label: string) {
  const secret = await page.getByRole('figure', { name: label }).innerText();
  await button(page, 'Done').click();
  return secret.trim();
}

async function choose(page: Page, subject: string, item: string) {
  await button(page, `Actions for ${subject}`).click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('an invited person joins, gets another role and is disabled', async ({ page, admin: _, browser }) => {
  const email = 'operator@example.com';
  await page.goto('/settings?tab=people');
  await button(page, 'Invite').click();
  await page.getByLabel('Email').fill(email);
  await expectAccessible(page);
  await button(page, 'Create link').click();
  const link = await takeSecret(page, 'link');
  await expect(row(page, 'People', email)).toContainText('Invited');
  await expectAccessible(page);

  const invited = await (await browser.newContext()).newPage();
  await invited.goto(link);
  await invited.getByLabel('Password').fill(PASSWORD);
  await expectAccessible(invited);
  await button(invited, 'Set password and sign in').click();
  await expect(invited.getByRole('heading', { level: 1, name: 'Inbox' })).toBeVisible();

  await choose(page, email, 'Change role');
  await page.getByRole('combobox', { name: 'Role' }).selectOption('Auditor');
  await button(page, 'Change role').click();
  await expect(row(page, 'People', email)).toContainText('Auditor');
  await choose(page, email, 'Disable');
  await button(page, 'Disable').click();
  await expect(invited.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await invited.goto(link);
  await expect(invited.getByText('This link is used or out of date')).toBeVisible();
  await invited.context().close();

  await choose(page, 'admin@example.com', 'Remove');
  await button(page, 'Remove').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('is the last admin');
});

test('an auditor changes their password, and makes and revokes a token', async ({ page, product }) => {
  await product.addPerson('admin');
  await product.cli('user', 'add', 'auditor@example.com', '--role', 'auditor');
  await signIn(page, 'auditor@example.com');
  await page.goto('/settings?tab=people');
  await button(page, 'Change…').click();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel('New password').fill('a new password');
  await button(page, 'Change password').click();
  await expect(page.getByText('Password changed.')).toBeVisible();
  await expect(button(page, 'People')).toHaveCount(0);

  await button(page, 'New token').click();
  await page.getByLabel('Name').fill('Nightly export');
  await button(page, 'Create token').click();
  const script = apiFor(product.url(), await takeSecret(page, 'token'));
  await script.ok('GET', '/calls');
  await expectAccessible(page);
  await row(page, 'Personal tokens', 'Nightly export').getByRole('button').click();
  await button(page, 'Revoke').click();
  await expect(page.getByText('No tokens.')).toBeVisible();
  expect((await script.request('GET', '/calls')).status).toBe(401);
});

test('a webhook is added and tested, and a failed delivery is sent again', async ({ page, admin: _ }) => {
  const receiver = await startReceiver();
  receiver.answer = (response) => response.writeHead(503).end();
  await page.goto('/settings?tab=notifications');
  await button(page, 'New channel').click();
  await button(page, 'Webhook').click();
  await page.getByLabel('Name').fill('Archive');
  await page.getByLabel('URL').fill(receiver.url);
  await button(page, 'Add channel').click();
  const secret = await takeSecret(page, 'secret');

  await button(page, 'Send test').click();
  const delivery = row(page, 'Delivery log', 'Test message');
  await expect(delivery).toContainText('HTTP 503');
  await expectAccessible(page);
  receiver.answer = (response) => response.end();
  await delivery.getByRole('button', { name: 'Try again now' }).click();
  await expect(delivery).toContainText('Delivered');
  const { body, headers } = receiver.ofType('channel.test')[1];
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'channel.test' });
  await expect(page.getByText('the-secret-part')).toHaveCount(0);
  receiver.stop();
});

test('a tab in the background notifies, and the notification only opens the call', async ({
  page,
  admin,
  agent,
  repo,
}) => {
  // A headless browser has no desktop, and always has the focus.
  await page.addInitScript(() => {
    document.hasFocus = () => false;
    (window as any).Notification = class {
      static permission = 'granted';
      static requestPermission = async () => 'granted';
      constructor(title: string, options: object) {
        (window as any).shown = Object.assign(this, { title, ...options });
      }
      close() {
        Object.assign(this, { closed: true });
      }
    };
  });
  const shown = () => page.evaluate(() => ({ ...(window as any).shown, onclick: undefined }));
  await page.goto('/settings?tab=notifications');
  await button(page, 'Turn on').click();
  await expect(button(page, 'Turn off')).toBeVisible();

  const first = await agent.submit('git_branch', { name: 'first' }, { repo });
  await expect.poll(shown).toMatchObject({ title: 'builder needs a decision', body: first.plan.summary });
  await page.evaluate(() => (window as any).shown.onclick());
  await expect(page).toHaveURL(first.url);
  expect((await agent.get(first)).status).toBe('pending');

  const more = await Promise.all(['second', 'third'].map((name) => agent.submit('git_branch', { name }, { repo })));
  await expect.poll(shown).toMatchObject({ title: '2 calls need a decision' });
  await Promise.all(more.map(admin.approve));
  await expect.poll(shown).toMatchObject({ title: '2 calls need a decision', closed: true });
});

test('a changed role changes the buttons of an open page', async ({ page, product, agent, repo }) => {
  const admin = await product.addPerson('admin');
  await product.addPerson('auditor');
  await agent.submit('git_branch', { name: 'topic' }, { repo });
  await signIn(page, 'auditor@example.com');
  await expect(page.getByText('An operator decides this call.')).toBeVisible();
  await admin.trpc.people.changeRole.mutate({ email: 'auditor@example.com', role: 'operator' });
  await expect(page.getByRole('button', { name: 'Approve', exact: true })).toBeEnabled();
});
