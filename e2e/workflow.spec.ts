import { approveOpen, decisionButton, expectOpen, openCall } from './testing/console';
import { expect, expectAccessible, test } from './testing/fixtures';
import { serveUntilPack } from './testing/stalling-remote';

test('a feature from clone through a conflicting merge to push', async ({ page, product, admin: _, agent, repo }) => {
  const { sh, workspace } = product.box;
  sh(
    `git switch -qc theirs; sed -i.bak s/two/theirs/ readme; git commit -qam 'Their change'; git switch -q main
      git clone -q --bare . ../origin.git`,
    repo,
  );
  const copy = `${workspace}/copy`;
  async function step(tool: string, params: object, ...shown: string[]) {
    const call = await agent.submit(tool, params);
    await expectOpen(page, call);
    for (const text of shown) await expect(openCall(page)).toContainText(text);
    return approveOpen(page, agent, call);
  }

  await step('git_clone', { url: `file://${workspace}/origin.git`, path: copy }, 'Cannot be undone');
  await step('git_branch', { name: 'feature' }, sh('git rev-parse --short=7 main', repo));
  await step('git_checkout', { ref: 'feature' }, 'HEAD');
  sh('printf "one\\nours\\n" >readme', copy);
  await step('git_add', { paths: ['readme'] }, 'ours');
  await step('git_commit', { message: 'Our change' }, 'ours');

  const merge = await step('git_merge', { branch: 'origin/theirs' }, 'Their change', 'Conflict');
  expect(merge.error.code).toBe('merge-conflict');
  await expect(page.getByRole('list', { name: 'Conflicts' })).toHaveText('readme');

  sh('printf "one\\nboth\\n" >readme', copy);
  const add = await agent.submit('git_add', { paths: ['readme'] });
  // A failure stays open until the operator moves on.
  await page.getByRole('button', { name: 'Next call' }).click();
  await approveOpen(page, agent, add);
  await step('git_commit', { message: 'Merge their change' }, 'both');
  const push = await step('git_push', {}, 'Our change', 'Merge their change');
  expect(push.status).toBe('succeeded');
  expect(sh('git -C origin.git show feature:readme')).toBe('one\nboth');
});

test('a hard reset shows what would be lost, and its undo brings that back', async ({
  page,
  product,
  admin: _,
  agent,
  repo,
}) => {
  const { sh } = product.box;
  const head = sh('echo "unsaved work" >>readme; git rev-parse HEAD', repo);
  const reset = await agent.submit('git_reset', { mode: 'hard', ref: 'v1' }, { repo });
  await expect(openCall(page)).toContainText('High risk');
  await expect(openCall(page).locator('.diff').first()).toContainText('unsaved work');
  await approveOpen(page, agent, reset);
  expect(sh('cat readme', repo)).toBe('one');

  await decisionButton(page, 'Undo…').click();
  await expect(page.getByRole('dialog')).toContainText(head.slice(0, 7));
  await expect(page.getByRole('dialog').getByRole('button', { name: 'Undo' })).toBeEnabled();
  await expectAccessible(page);
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByText('This is an undo')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Decision' })).toContainText('Succeeded');
  expect(sh('git rev-parse HEAD; cat readme', repo)).toBe(`${head}\none\ntwo\nunsaved work`);

  await page.getByRole('link', { name: 'See the original call' }).click();
  await expect(page.getByText('This call was undone')).toBeVisible();
  await expect(decisionButton(page, 'Undo…')).toBeHidden();
});

test('a stalled clone shows how far it got and can be stopped', async ({ page, product, admin: _, agent, repo }) => {
  const stalling = await serveUntilPack(repo, product.box.env);
  const call = await agent.submit('git_clone', { url: stalling.url, path: 'copy' });
  await decisionButton(page, 'Approve').click();
  await expect(openCall(page)).toContainText(/(Counting|Compressing) objects.*\d+%/);
  await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', /^\d+$/);
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(openCall(page)).toContainText('Stopped by admin@example.com');
  expect((await agent.get(call, 30)).status).toMatch(/failed|interrupted/);
  stalling.close();
});

test('an admin trusts a refused config key, and takes that back', async ({ page, product, admin: _, agent, repo }) => {
  product.box.sh('git config filter.docs.clean cat', repo);
  const status = () => agent.submit('git_status', {}, { repo });
  await page.goto((await status()).url);
  await page.getByRole('button', { name: 'Trust this key and value' }).click();
  await expect(page.getByText('Trusted for this repository')).toBeVisible();
  expect((await status()).status).toBe('succeeded');

  await page.getByRole('link', { name: 'Repositories' }).click();
  await page.getByRole('link', { name: '1 trusted key' }).click();
  await page.getByRole('row', { name: 'filter.docs.clean = cat' }).getByRole('button').click();
  await expect(page.getByText('Trusted config keys')).toBeHidden();
  expect((await status()).error.code).toBe('unsafe-repo');
});

test('revoking an agent ends its token and its pending call', async ({ page, admin, agent, repo }) => {
  const call = await agent.submit('git_branch', { name: 'topic' }, { repo });
  await page.goto('/agents');
  await page.getByRole('button', { name: 'Actions for builder' }).click();
  await page.getByRole('menuitem', { name: 'Revoke' }).click();
  await page.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByRole('row', { name: 'builder' })).toContainText('Revoked');
  expect((await agent.request('GET', '/calls')).status).toBe(401);
  expect((await admin.get(call)).status).toBe('cancelled');
});

test('a write that failed after it started offers Undo, and one that never started does not', async ({
  page,
  product,
  admin,
  agent,
  repo,
}) => {
  const denied = await agent.submit('git_branch', { name: 'denied' }, { repo });
  await admin.ok('POST', `/calls/${denied.id}/deny`, {});
  await page.goto(denied.url);
  await expect(openCall(page)).toContainText('Denied by');
  await expect(decisionButton(page, 'Undo…')).toBeHidden();

  const call = await agent.submit('git_branch', { name: 'locked' }, { repo });
  product.box.sh('touch .git/refs/heads/locked.lock', repo);
  expect((await admin.approve(call)).status).toBe('failed');
  await page.goto(call.url);
  await expect(decisionButton(page, 'Undo…')).toBeVisible();
});

test('a move made outside the gate shows on the repository’s page', async ({ page, product, admin, agent, repo }) => {
  await admin.approve(await agent.submit('git_branch', { name: 'gated' }, { repo }));
  await page.goto('/repositories');
  await expect(page.getByRole('table', { name: 'Repositories' })).toContainText('main');
  const moved = product.box.sh('git commit -q --allow-empty -m around; git rev-parse --short=8 HEAD', repo);
  await page.getByRole('link', { name: 'Moved outside the gate' }).click();
  await expect(page.getByRole('table', { name: 'Moves outside the gate' })).toContainText(new RegExp(`main.*${moved}`));
  await expect(page.getByRole('link', { name: 'gated' })).toBeVisible();
  await expectAccessible(page);
});

test('a new agent is given an owner', async ({ page, product, admin: _ }) => {
  await product.addPerson('operator');
  await page.goto('/agents');
  await page.getByRole('button', { name: 'New agent' }).click();
  await page.getByLabel('Name').fill('reviewer');
  await expect(page.getByLabel('Owner')).toHaveValue('admin@example.com');
  await page.getByLabel('Owner').selectOption('operator@example.com');
  await page.getByRole('button', { name: 'Create agent' }).click();
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('row', { name: 'reviewer' })).toContainText('operator@example.com');
});
