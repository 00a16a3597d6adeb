import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export const findBrowser = (): string | undefined =>
  process.env.COUNTERSIGN_CHROMIUM ||
  [
    ...(process.env.PATH ?? '').split(path.delimiter).flatMap((dir) => BROWSERS.map((name) => path.join(dir, name))),
    chromium.executablePath(),
  ].find(existsSync);

/** Debian's Chromium for root, as in a container, where downloads are often closed off; else Playwright's own. */
export default function installBrowser(): void {
  if (findBrowser()) return;
  const command =
    process.getuid?.() === 0 && existsSync('/etc/debian_version')
      ? 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium'
      : 'npx playwright install chromium';
  execSync(command, { stdio: 'inherit' });
}
