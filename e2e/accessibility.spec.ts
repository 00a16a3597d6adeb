import { decisionButton, openCall } from './testing/console';
import { expect, expectAccessible, test } from './testing/fixtures';

test('the pages before sign-in', async ({ page, product }) => {
  await page.goto('/setup#token=unused');
  await expect(page.getByLabel('Email')).toBeVisible();
  await expectAccessible(page);
  await product.addPerson('admin');
  for (const path of ['/sign-in', '/nothing-here']) {
    await page.goto(path);
    await expectAccessible(page);
  }
});

test('every page in the navigation, which also fits a phone', async ({ page, admin, agent, repo }) => {
  test.slow();
  await expect(page.getByRole('button', { name: 'Try it' })).toBeVisible();
  await expectAccessible(page);
  await admin.approve(await agent.submit('git_branch', { name: `feature/${'long-name-'.repeat(20)}` }, { repo }));
  const links = await page.getByRole('navigation').getByRole('link').all();
  const paths = await Promise.all(links.map((link) => link.getAttribute('href')));
  expect(paths).toContain('/audit');
  for (const path of [...paths, '/audit?view=events']) {
    await page.setViewportSize({ width: 1360, height: 850 });
    await page.goto(path!);
    await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Live');
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
    await expectAccessible(page);
    await page.setViewportSize({ width: 375, height: 700 });
    const content = page.getByRole('main').getByRole('region').first();
    await expect.poll(() => content.evaluate((area) => area.scrollWidth - area.clientWidth), path!).toBe(0);
    for (const table of await content.getByRole('table').all())
      expect((await table.boundingBox())!.width, `a table on ${path}`).toBeLessThan(375 - 2 * 16);
  }
});

test('a call with a diff, and the dialogs over it', async ({ page, product, admin: _, agent, repo }) => {
  const source = (limit: number) => `// Limits\nexport function limit(name = "a") { return ${limit}; }`;
  product.box.sh(`echo '${source(1)}' >a.ts; git add .; git commit -qm third; echo '${source(2)}' >a.ts`, repo);
  await agent.submit('git_reset', { mode: 'hard', ref: 'v1' }, { repo, intent: 'Start again' });
  await agent.submit('git_branch', { name: 'topic' }, { repo });
  await expect(openCall(page).locator('.diff').first()).toBeVisible();
  await expect(decisionButton(page, 'Approve')).toBeEnabled();
  await expectAccessible(page);
  for (const key of ['d', '?', 'Control+k']) {
    await page.keyboard.press(key);
    await expect(page.getByRole('dialog')).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true });

  test('a call opens over the queue and is approved there', async ({ page, admin: _, agent, repo }) => {
    const call = await agent.submit('git_branch', { name: 'topic' }, { repo });
    await page.getByRole('link', { name: call.plan.summary }).tap();
    await expect(decisionButton(page, 'Approve')).toBeInViewport({ ratio: 1 });
    await expect(decisionButton(page, 'Approve')).toBeEnabled();
    await expectAccessible(page);
    await decisionButton(page, 'Approve').tap();
    expect((await agent.get(call, 30)).status).toBe('succeeded');
    await page.goBack();
    await expect(page.getByText('Nothing is waiting')).toBeVisible();
  });
});
