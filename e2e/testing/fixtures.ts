import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import type { Api } from '../../server/testing/api';
import { createProduct, PASSWORD, type Product } from '../../server/testing/product';

export { expect, PASSWORD };

export async function signIn(page: Page, email: string) {
  await page.goto('/sign-in');
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
  await expect(page.getByRole('heading', { level: 1, name: 'Inbox' })).toBeVisible();
}

/** Runs axe on the page as it is, in light and in dark. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.evaluate(() =>
      Promise.allSettled(
        document
          .getAnimations()
          .filter((each) => each.effect?.getTiming().iterations === 1)
          .map((each) => each.finished),
      ),
    );
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

interface Fixtures {
  /** Variables for the server: `test.use({ serverEnv: { ... } })`. */
  serverEnv: NodeJS.ProcessEnv;
  /** The built server, running on a data folder and a workspace of its own, with nobody in it yet. */
  product: Product;
  /** The API of admin@example.com. Asking for it also signs `page` in as that admin. */
  admin: Api;
  /** The API of an agent named builder. */
  agent: Api;
  /** A repository with two commits on main. */
  repo: string;
}

export const test = base.extend<Fixtures>({
  serverEnv: [{}, { option: true }],
  async product({ serverEnv }, use) {
    const product = createProduct(serverEnv);
    await product.start();
    await use(product);
    await product.remove();
  },
  baseURL: ({ product }, use) => use(product.url()),
  async page({ page }, use) {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    await use(page);
    expect(faults, 'uncaught errors and blocked content').toEqual([]);
  },
  async admin({ product, page }, use) {
    const admin = await product.addPerson('admin');
    await signIn(page, 'admin@example.com');
    await use(admin);
  },
  agent: async ({ product }, use) => use(await product.addAgent('builder')),
  repo: ({ product }, use) => use(product.box.repository()),
});
