import { decisionButton, expectOpen, queueRows } from './testing/console';
import { expect, expectAccessible, test } from './testing/fixtures';

test('a grant lets writes on its branch through, shows its time, and ends with one click', async ({
  page,
  product,
  admin: _,
  agent,
  repo,
}) => {
  const stage = (file: string) => {
    product.box.sh(`echo text >${file}`, repo);
    return agent.submit('git_add', { paths: [file] }, { repo });
  };
  const first = await stage('a');
  await expectOpen(page, first);
  await decisionButton(page, 'Allow for a while').click();
  await expect(page.getByLabel('Local writes on main')).toBeChecked();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Approve and allow' }).click();
  expect((await agent.get(first, 30)).status).toBe('succeeded');
  expect((await stage('b')).status).toBe('succeeded');

  await page.goto('/rules');
  const grants = page.getByRole('list', { name: 'Grants' });
  await expect(grants).toContainText(/builder.*main.*(59|60) ?m|1 ?h/s);
  await expectAccessible(page);
  await grants.getByRole('button', { name: 'End now' }).click();
  await expect(grants).toBeHidden();
  expect((await stage('c')).status).toBe('pending');
});

test('a new rule shows what it would have changed, and applies once saved', async ({ page, admin, agent, repo }) => {
  const past = await admin.approve(await agent.submit('git_branch', { name: 'release/1' }, { repo }));
  await page.goto('/rules');
  await page.getByRole('button', { name: 'New rule' }).click();
  await page.getByRole('button', { name: 'Deny' }).click();
  await page.getByLabel('Branches').fill('release/**');
  await page.getByLabel('Description').fill('Releases are cut by people');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Preview' }).click();
  await expect(page.getByRole('table', { name: 'Calls decided differently' })).toContainText(past.plan.summary);
  await expectAccessible(page);
  expect((await admin.ok('GET', '/rules')).items).toEqual([]);

  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('list', { name: 'Standing rules' })).toContainText('release/**');
  const { error } = await agent.submit('git_branch', { name: 'release/2' }, { repo });
  expect(error).toEqual({ code: 'denied', message: expect.stringContaining('Releases are cut by people') });
});

test('a preset is saved, and YAML with a misspelt key leaves it in force', async ({ page, admin }) => {
  await page.goto('/rules');
  await page.getByRole('button', { name: 'Protect main' }).click();
  await page.getByRole('button', { name: 'Preview' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const { items } = await admin.ok('GET', '/rules');
  expect(items.length).toBeGreaterThan(0);

  await page.getByRole('button', { name: 'YAML' }).click();
  await page.getByRole('textbox', { name: 'Rules' }).fill('rules:\n  - effect: allow\n    brnach: main\n');
  await page.getByRole('button', { name: 'Preview' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/line 3.*brnach/is);
  expect((await admin.ok('GET', '/rules')).items).toEqual(items);
});

test('nothing runs while agents are paused, and it goes on when they are resumed', async ({
  page,
  admin,
  agent,
  repo,
}) => {
  await admin.ok('POST', '/rules', { effect: 'allow' });
  await page.goto('/rules');
  await page.getByRole('button', { name: 'Pause…' }).click();
  await page.getByRole('menuitem', { name: 'All agents' }).click();
  await expect(page.getByText('All agents are paused.')).toBeVisible();
  await page.getByRole('link', { name: 'Inbox' }).click();
  const call = await agent.submit('git_branch', { name: 'topic' }, { repo, wait: 1 });
  expect(call.status).toBe('approved');
  await expect(queueRows(page)).toHaveText([/topic.*Approved/]);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Resume' }).click();
  expect((await agent.get(call, 30)).status).toBe('succeeded');
});

test('somebody else’s pause moves no row, and can be ended from a phone', async ({ page, admin, agent, repo }) => {
  await agent.submit('git_branch', { name: 'topic' }, { repo });
  const place = await queueRows(page).boundingBox();
  await admin.trpc.rules.pause.mutate({ agent: 'builder' });
  await expect(page.getByText('builder is paused.')).toBeVisible();
  expect(await queueRows(page).boundingBox()).toEqual(place);

  await page.setViewportSize({ width: 375, height: 700 });
  await page.getByRole('button', { name: 'Paused' }).click();
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await admin.trpc.rules.pauses.query()).toEqual([]);
});

test('editing a rule for a branch with a comma does not widen it', async ({ page, admin, agent, repo }) => {
  await admin.ok('POST', '/rules', { effect: 'deny', branch: 'x,topic' });
  await page.goto('/rules');
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Description').fill('Edited');
  await page.getByRole('button', { name: 'Preview' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('list', { name: 'Standing rules' })).toContainText('Edited');
  expect((await agent.submit('git_branch', { name: 'x,topic' }, { repo })).status).toBe('denied');
  expect((await agent.submit('git_branch', { name: 'topic' }, { repo })).status).toBe('pending');
});
