import { approveOpen, decisionButton, expectOpen, openCall, queueRows } from './testing/console';
import { expect, test } from './testing/fixtures';

test('a second click does not approve the call that took the place of the first', async ({
  page,
  admin,
  agent,
  repo,
}) => {
  await page.clock.install();
  await page.reload();
  const first = await agent.submit('git_branch', { name: 'first' }, { repo });
  const second = await agent.submit('git_branch', { name: 'second' }, { repo });
  await expectOpen(page, first);
  await expect(decisionButton(page, 'Approve')).toBeEnabled();

  // With the clock stopped, the test's own speed cannot matter.
  await page.clock.pauseAt(Date.now() + 60_000);
  await decisionButton(page, 'Approve').click();
  await expect(async () => {
    await page.clock.runFor(10);
    await expect(openCall(page)).toContainText(/second.*Timeline/, { timeout: 200 });
  }).toPass({ intervals: [0] });
  await page.clock.runFor(300);
  await page.mouse.down();
  await page.mouse.up();
  await page.keyboard.press('a');
  await page.keyboard.press('Enter');
  expect((await admin.get(second, 1)).status).toBe('pending');

  await page.clock.resume();
  expect((await approveOpen(page, agent, second)).status).toBe('succeeded');
});

test('arrivals and the decisions of others move neither the selection nor a row under the pointer', async ({
  page,
  admin,
  agent,
  repo,
}) => {
  const first = await agent.submit('git_branch', { name: 'first' }, { repo });
  const second = await agent.submit('git_branch', { name: 'second' }, { repo });
  const row = queueRows(page).filter({ hasText: 'second' });
  await row.getByRole('link').click();
  const place = await row.boundingBox();

  await admin.approve(first);
  await agent.submit('git_branch', { name: 'third' }, { repo });
  await expect(queueRows(page)).toHaveText([/first.*Succeeded/, /second/, /third/]);
  expect(await row.boundingBox()).toEqual(place);

  await decisionButton(page, 'Approve').hover();
  await expect(queueRows(page)).toHaveCount(2);
  await admin.ok('POST', `/calls/${second.id}/deny`, {});
  await expect(decisionButton(page, 'Approve')).toBeHidden();
  await expectOpen(page, second);
});

test('a plan that changes under a pressed button is not approved, and the change is shown', async ({
  page,
  product,
  admin,
  agent,
  repo,
}) => {
  const operator = await product.addPerson('operator');
  const call = await agent.submit('git_branch', { name: 'topic' }, { repo });
  await expect(decisionButton(page, 'Approve')).toBeEnabled();
  await decisionButton(page, 'Approve').hover();
  await page.mouse.down();

  const moved = product.box.sh('git commit -q --allow-empty -m later; git rev-parse HEAD', repo);
  await operator.approve(call);
  await expect(page.getByText('The plan changed after it was approved')).toBeVisible();
  await expect(page.locator('ins')).toContainText(moved.slice(0, 7));
  await expect(decisionButton(page, 'Approve')).toBeEnabled();
  await page.mouse.up();
  const replanned = await admin.get(call, 1);
  expect(replanned.status).toBe('pending');

  await approveOpen(page, agent, replanned);
  expect(product.box.sh('git rev-parse topic', repo)).toBe(moved);
});

test('a dangerous call cannot join a bulk decision', async ({ page, product, admin, agent, repo }) => {
  product.box.sh('echo unsaved >>readme', repo);
  const reset = await agent.submit('git_reset', { mode: 'hard', ref: 'HEAD' }, { repo });
  const branch = await agent.submit('git_branch', { name: 'harmless' }, { repo });
  await expectOpen(page, reset);
  await page.keyboard.press('x');
  await expect(page.getByText('A dangerous call is decided on its own.')).toBeVisible();
  await page.getByRole('checkbox').check();
  await page.getByRole('button', { name: 'Select all' }).click();
  await page.getByRole('region', { name: 'Bulk decision' }).getByRole('button', { name: 'Approve' }).click();
  await page.getByRole('button', { name: 'Approve 1 call' }).click();
  expect((await admin.get(branch, 30)).status).toBe('succeeded');
  expect((await admin.get(reset)).status).toBe('pending');
});

test('markup and direction overrides show as text', async ({ page, product, admin: _, agent, repo }) => {
  const markup = '<img/src=x/onerror=alert(1)>';
  product.box.sh(`git switch -qc '${markup}\u202Eniam'; echo 'if (admin\u2066) {}' >'a\u200B.js'; git add .`, repo);
  await agent.submit(
    'git_commit',
    { message: '<b>Fix</b>\u202Etxt.exe\n\nThe body\nof it' },
    { repo, intent: `[safe](http://x) ${markup}\u2067` },
  );
  const call = openCall(page);
  await expect(call).toContainText(`${markup}U+202Eniam`);
  await expect
    .poll(() => call.getByRole('blockquote', { name: 'Message' }).innerText())
    .toBe('<b>Fix</b>U+202Etxt.exe\n\nThe body\nof it');
  await expect(call).toContainText('aU+200B.js');
  await expect(call.locator('.diff')).toContainText('if (adminU+2066) {}');
  await expect(call.getByRole('blockquote', { name: 'Intent' })).toHaveText(`[safe](http://x) ${markup}U+2067`);
  await expect(page.getByRole('main').locator('img, b, a[href="http://x"]')).toHaveCount(0);
  expect(await page.getByRole('main').textContent()).not.toMatch(/[\u202E\u2066\u2067\u200B]/);
});

test('a look-alike host, a new remote and an earlier denial are each stated', async ({ page, admin, agent }) => {
  const params = { url: 'https://g\u0456thub.example/acme/app.git', path: 'app' };
  const first = await agent.submit('git_clone', params);
  await admin.ok('POST', `/calls/${first.id}/deny`, { reason: 'Wrong host' });
  await page.goto((await agent.submit('git_clone', params)).url);
  await expect(page.getByText('New remote')).toContainText('xn--gthub-n2e.example');
  await expect(page.getByText('The same request was')).toContainText('Wrong host');
  await expect(openCall(page).getByRole('heading').first()).not.toContainText('\u0456');

  await page.getByRole('link', { name: 'Inbox' }).click();
  await page.getByRole('checkbox').check();
  await page.keyboard.press('a');
  await expect(page.getByRole('dialog')).toContainText('New remote · Denied before');
});

test('the page says when it is offline, and then catches up', async ({
  page,
  context,
  product,
  admin,
  agent,
  repo,
}) => {
  const decided = await agent.submit('git_branch', { name: 'decided-meanwhile' }, { repo });
  await expectOpen(page, decided);

  await context.setOffline(true);
  await expect(page.getByText('Connection lost')).toBeVisible();
  await admin.approve(decided);
  await agent.submit('git_branch', { name: 'while-offline' }, { repo });
  await context.setOffline(false);
  await expect(queueRows(page)).toHaveText([/decided-meanwhile.*Succeeded/, /while-offline/]);
  await expect(page.getByText('Connection lost')).toBeHidden();

  await product.stop('SIGKILL');
  await expect(page.getByText('Connection lost')).toBeVisible();
  await product.start();
  await agent.submit('git_branch', { name: 'after-restart' }, { repo });
  await expect(queueRows(page)).toHaveText([/decided-meanwhile/, /while-offline/, /after-restart/]);
});

test('a skipped hook and an agent that has stopped waiting are stated', async ({
  page,
  product,
  admin: _,
  agent,
  repo,
}) => {
  product.box.sh(
    'mkdir -p .git/hooks; echo "exit 1" >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; echo more >>readme; git add .',
    repo,
  );
  await agent.submit('git_commit', { message: 'More' }, { repo });
  await expect(decisionButton(page, 'Approve')).toBeEnabled();
  await expect(openCall(page)).toContainText(/skipped: pre-commit/);
  await expect(openCall(page)).not.toContainText('stopped waiting');

  // A restart ends every wait at once, where giving up takes the server 45 seconds to notice.
  await product.stop();
  await product.start();
  await expect(openCall(page)).toContainText('The agent has stopped waiting');
});

test('a bulk approval states a cut diff and a binary file, and a call that needs a second person', async ({
  page,
  product,
  admin,
  agent,
  repo,
}) => {
  await admin.ok('POST', '/rules', { effect: 'ask', tool: 'git_branch', approvals: 2 });
  product.box.sh(`seq 200000 >a.lock; printf '\\0\\1' >b.bin`, repo);
  await agent.submit('git_add', { paths: ['.'] }, { repo });
  const branch = await agent.submit('git_branch', { name: 'topic' }, { repo });
  await expect(page.getByRole('checkbox')).toHaveCount(2);
  for (const box of await page.getByRole('checkbox').all()) await box.check();
  await page.keyboard.press('a');
  const lines = page.getByRole('dialog').getByRole('listitem');
  await expect(lines.first()).toContainText('A diff is cut · Binary file');
  await page.getByRole('button', { name: 'Approve 2 calls' }).click();
  await expect(lines).toHaveText([/topic.*waiting for another person/]);
  expect((await admin.get(branch)).status).toBe('pending');
});
