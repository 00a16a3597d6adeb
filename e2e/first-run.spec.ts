import { apiFor } from '../server/testing/api';
import { approveOpen, auditRows, decisionButton, expectOpen, openCall, queueRows } from './testing/console';
import { expect, PASSWORD, signIn, test } from './testing/fixtures';

test('from the first-run link to approved calls that are still listed after a restart', async ({
  page,
  product,
  repo,
}) => {
  await expect.poll(product.output).toContain('/setup#token=');
  await page.goto(/\S+\/setup#token=\S+/.exec(product.output())![0]);
  await page.getByLabel('Email').fill('admin@example.com');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Create admin' }).click();

  await page.getByRole('link', { name: 'Connect an agent' }).click();
  await page.getByRole('button', { name: 'New agent' }).click();
  await page.getByLabel('Name').fill('builder');
  await page.getByRole('button', { name: 'Create agent' }).click();
  const token = await page.getByRole('figure', { name: 'token' }).innerText();
  await expect(page.getByRole('dialog').getByRole('figure', { name: 'set-up' })).toContainText(token);
  await page.getByRole('button', { name: 'Done' }).click();
  await page.getByRole('link', { name: 'Inbox' }).click();

  const agent = apiFor(product.url(), token);
  const path = `${product.box.workspace}/copy`;
  const summaries = [];
  for (const [tool, params] of [
    ['git_clone', { url: `file://${repo}`, path }],
    ['git_branch', { name: 'feature/my-feature' }],
    ['git_checkout', { ref: 'feature/my-feature' }],
  ] as const) {
    const call = await agent.submit(tool, params);
    await expect(page).toHaveTitle('(1) Inbox · Countersign');
    expect((await approveOpen(page, agent, call)).status).toBe('succeeded');
    summaries.push(call.plan.summary);
  }
  expect(product.box.sh('git branch --show-current', path)).toBe('feature/my-feature');

  const unwanted = await agent.submit('git_branch', { name: 'unwanted' });
  await expectOpen(page, unwanted);
  await decisionButton(page, 'Deny').click();
  await page.getByLabel('Reason').fill('Use the feature branch');
  await page.keyboard.press('Enter');
  expect((await agent.get(unwanted, 30)).error).toEqual({
    code: 'denied',
    message: expect.stringContaining('Use the feature branch'),
  });
  expect(product.box.sh('git branch --list unwanted', path)).toBe('');

  await product.stop();
  await product.start();
  await page.goto('/');
  await expect(page.getByText('Nothing is waiting')).toBeVisible();
  for (const summary of summaries) await expect(page.getByRole('link', { name: summary })).toBeVisible();

  await page.getByRole('link', { name: 'Audit' }).click();
  await expect(auditRows(page)).toContainText([unwanted.plan.summary, ...summaries.toReversed()]);
  await expect(auditRows(page)).toHaveText([
    /admin@example.comDenied/,
    ...summaries.map(() => /admin@example.comSucceeded/),
  ]);
  await page.getByRole('link', { name: unwanted.plan.summary }).click();
  await expect(page).toHaveURL(unwanted.url);
  await expect(openCall(page)).toContainText('Denied by admin@example.com (password)');
});

test('Try it leads through a clone, a branch and a checkout', async ({ page, admin, product }) => {
  await page.getByRole('button', { name: 'Try it' }).click();
  for (const command of ['git clone', 'git branch', 'git switch']) {
    await expect(page.getByRole('figure', { name: 'command' })).toContainText(command);
    await expect(decisionButton(page, 'Approve')).toBeEnabled();
    await expect(openCall(page)).not.toContainText('stopped waiting');
    await decisionButton(page, 'Approve').click();
  }
  await expect(queueRows(page)).toHaveText([/Succeeded/]);
  const [checkout] = (await admin.ok('GET', '/calls')).items;
  expect(product.box.sh('git branch --show-current', checkout.repo)).toBe('feature/my-feature');
});

test('a permanent link leads through sign-in to its call, and signing out ends the session', async ({
  page,
  product,
  agent,
  repo,
}) => {
  await product.addPerson('operator');
  const call = await agent.submit('git_branch', { name: 'linked' }, { repo });
  await page.goto(call.url);
  await page.getByLabel('Email').fill('operator@example.com');
  await page.getByLabel('Password').fill('not the password');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main').getByRole('alert')).toBeVisible();
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expectOpen(page, call);

  await page.goto('/calls/unknown');
  await expect(page.getByText('No such call')).toBeVisible();

  await page.getByRole('button', { name: 'operator@example.com' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await page.goto(call.url);
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test('an auditor reads a call and is offered no decision', async ({ page, product, agent, repo }) => {
  await product.addPerson('auditor');
  const call = await agent.submit('git_branch', { name: 'watched' }, { repo });
  await signIn(page, 'auditor@example.com');
  await expectOpen(page, call);
  await expect(page.getByRole('region', { name: 'Decision' }).getByRole('button')).toHaveCount(0);
  await expect(page.getByRole('checkbox')).toHaveCount(0);
  await page.getByRole('link', { name: 'Agents' }).click();
  await expect(page.getByRole('row', { name: 'builder' })).toBeVisible();
  await expect(page.getByRole('button', { name: /New agent|Actions/ })).toHaveCount(0);
});
