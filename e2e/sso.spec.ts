import { startProvider } from '../server/auth/testing/provider';
import { test as base, expect, expectAccessible } from './testing/fixtures';

const DEVELOPER = { sub: 'u-1', email: 'developer@example.com', groups: ['developers'] };

const test = base.extend<{ provider: Awaited<ReturnType<typeof startProvider>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async provider({}, use) {
    const provider = await startProvider();
    await use(provider);
    provider.stop();
  },
  serverEnv: ({ provider: { settings } }, use) =>
    use({
      COUNTERSIGN_OIDC_ISSUER: settings.oidcIssuer,
      COUNTERSIGN_OIDC_CLIENT_ID: settings.oidcClientId,
      COUNTERSIGN_OIDC_CLIENT_SECRET: settings.oidcClientSecret,
      COUNTERSIGN_OIDC_ROLES: settings.oidcRoles,
    }),
});

test.beforeEach(({ provider, product }) => provider.register(product.url()));

test('single sign-on leads to the page that was asked for, even from another name of the server', async ({
  page,
  product,
  provider,
}) => {
  await product.addPerson('admin');
  provider.state.account = { ...DEVELOPER, groups: [] };
  await page.goto('/');
  await page.getByRole('link', { name: 'Sign in with SSO' }).click();
  await expect(page.getByText('None of your groups has a role here')).toBeVisible();
  await expectAccessible(page);

  provider.state.account = DEVELOPER;
  await page.goto(`${product.url().replace('127.0.0.1', 'localhost')}/settings`);
  await page.getByRole('link', { name: 'Sign in with SSO' }).click();
  await expect(page).toHaveURL(`${product.url()}/settings`);
  await expect(page.getByRole('main').getByText('Operator', { exact: true })).toBeVisible();
});

test('an admin with a password switches to single sign-on', async ({ page, admin, provider }) => {
  provider.state.account = { ...DEVELOPER, groups: ['platform'] };
  await page.goto('/settings');
  await page.getByRole('button', { name: 'Switch…' }).click();
  await page.getByRole('button', { name: 'Switch', exact: true }).click();
  await expect(page.getByText('In use')).toBeVisible();
  await expect(page.getByRole('main').getByText('admin@example.com')).toBeVisible();
  expect((await admin.request('GET', '/people')).status).toBe(401);
});
