import { existsSync } from 'node:fs';
import path from 'node:path';
import { defineConfig } from '@playwright/test';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const chromiumOnPath = () =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((dir) => BROWSERS.map((name) => path.join(dir, name)))
    .find(existsSync);

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1360, height: 850 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      // With neither, Playwright uses the browser that it installed itself.
      executablePath: process.env.COUNTERSIGN_CHROMIUM || chromiumOnPath(),
      args: [
        '--disable-background-networking',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      ],
    },
  },
});
