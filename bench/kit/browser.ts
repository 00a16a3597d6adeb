import { chromium, type Page } from '@playwright/test';
import playwright from '../../playwright.config';
import { PASSWORD } from '../../server/testing/product';
import type { Gate } from './gate';

/** A browser in which the admin is signed in and looks at the Inbox. */
export async function withConsole(gate: Gate, work: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(playwright.use?.launchOptions);
  try {
    const page = await browser.newPage({ baseURL: gate.url(), viewport: playwright.use?.viewport });
    await page.goto('/sign-in');
    await page.getByLabel('Email').fill('admin@example.com');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByRole('button', { name: 'Sign in', exact: true }).click();
    await page.getByRole('heading', { level: 1, name: 'Inbox' }).waitFor();
    await work(page);
  } finally {
    await browser.close();
  }
}
