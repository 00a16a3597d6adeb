import { postgresBin, startCluster } from '../server/db/testing/cluster';
import { createProduct } from '../server/testing/product';
import { expect, expectAccessible, test } from './testing/fixtures';

test('a lone host shows as up, with its waiting calls', async ({ page, admin, agent, repo, product }) => {
  await agent.submit('git_branch', { name: 'topic' }, { repo });
  const [{ name }] = (await admin.ok('GET', '/hosts')).items;
  await page.goto('/hosts');
  const host = page.getByRole('listitem', { name });
  for (const text of ['Up', 'Pending1', product.box.workspace]) await expect(host).toContainText(text);
  await expectAccessible(page);
});

// The fixtures' server is the first host, so that `page` is its console.
const onPostgres = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async serverEnv({}, use) {
    test.skip(!postgresBin && !process.env.CI, 'PostgreSQL is not installed');
    const cluster = await startCluster();
    await use({ DATABASE_URL: cluster.url, COUNTERSIGN_NODE_NAME: 'build-a' });
    await cluster.remove();
  },
});

onPostgres(
  "a console decides another host's call live, and shows that host going down",
  async ({ page, admin, serverEnv }) => {
    const b = createProduct({ ...serverEnv, COUNTERSIGN_NODE_NAME: 'build-b' });
    try {
      await b.start();
      const agent = await b.addAgent('builder', '--repo', b.box.repository());
      const call = await agent.submit('git_branch', { name: 'from-afar' });
      await expect(page.getByText('from-afar').first()).toBeVisible();
      await b.stop('SIGKILL');
      await expect(page.getByText('The host of this call is down')).toBeVisible();
      await page.getByRole('button', { name: 'Approve' }).click();

      await page.getByRole('link', { name: 'Hosts' }).click();
      const host = page.getByRole('listitem', { name: 'build-b' });
      for (const text of ['Down', 'Approved1', 'lacks the signing key']) await expect(host).toContainText(text);
      await expectAccessible(page);
      await b.start();
      await expect(host).toContainText('Up');
      expect((await admin.get(call, 60)).status).toBe('succeeded');

      await b.stop();
      await host.getByRole('button', { name: 'Remove' }).click();
      await expectAccessible(page);
      await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
      await expect(host).toHaveCount(0);
    } finally {
      await b.remove();
    }
  },
);
