import { decisionButton, expectOpen, openCall, queueRows } from './testing/console';
import { expect, test } from './testing/fixtures';

test('a 5,000-file change draws a small page, and neither its size nor a huge file hides a secret', async ({
  page,
  product,
  admin: _,
  agent,
  repo,
}) => {
  const secret = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  product.box.sh(
    `mkdir src; for n in $(seq 4997); do echo "export const value = $n;" >src/file-$n.ts; done
     seq 200000 >a.lock; printf '\\0\\1' >b.bin; echo TOKEN=${secret} >z.env`,
    repo,
  );
  await agent.submit('git_add', { paths: ['.'] }, { repo });
  const file = (name: string) => openCall(page).getByRole('listitem').filter({ hasText: name }).last();
  await expect(file('z.env')).toContainText('Possible secret');
  await expect(file('a.lock')).toContainText('Diff is cut');
  await expect(file('b.bin')).toContainText('Binary');
  await expect(openCall(page)).not.toContainText(secret);
  await expect(decisionButton(page, 'Approve')).toBeEnabled();

  await file('a.lock').getByRole('button').click();
  await expect(file('a.lock').getByRole('button', { name: 'more lines' })).toBeVisible();
  expect(await page.locator('*').count()).toBeLessThan(10_000);

  await page.getByLabel('Filter files').fill('file-4997');
  await expect(page.locator('.diff-code')).toHaveText(['export const value = 4997;']);
  await expect(page.locator('.token.keyword').first()).toHaveText('export');
});

test('a diff can be read split', async ({ page, product, admin: _, agent, repo }) => {
  product.box.sh('printf "one\\nthree\\n" >readme', repo);
  await agent.submit('git_add', { paths: ['readme'] }, { repo });
  await page.getByRole('button', { name: 'Split' }).click();
  await expect(page.locator('.diff-line').last().locator('.diff-code')).toHaveText(['two', 'three']);
});

test('of 1,000 pending calls only those in view are drawn, and each can be found', async ({
  page,
  admin: _,
  agent,
}) => {
  const clone = (n: number) => agent.submit('git_clone', { url: `https://git.example/app-${n}.git`, path: `app-${n}` });
  for (let tens = 0; tens < 100; tens++) await Promise.all(Array.from({ length: 10 }, (_, n) => clone(tens * 10 + n)));
  await expect(page).toHaveTitle('(1000) Inbox · Countersign');
  expect(await queueRows(page).count()).toBeLessThan(40);

  const last = (await agent.ok('GET', '/calls?limit=1')).items[0];
  await page.keyboard.press('Control+k');
  await page.keyboard.type(last.params.url.slice('https://git.example/'.length, -'.git'.length));
  await page.keyboard.press('Enter');
  await expectOpen(page, last);
  await expect(queueRows(page).last()).toBeInViewport();
  await expect(page.getByText('1,000 of 1,000')).toBeVisible();
});
