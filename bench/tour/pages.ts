import type { Page } from '@playwright/test';
import { withConsole } from '../kit/browser';
import type { Gate } from '../kit/gate';
import { figure, table } from '../kit/report';
import { interleave } from '../kit/timing';

/** Each page, and something on it that only its data brings. */
const PAGES = {
  Inbox: ['/', 'pending-0'],
  Call: ['/calls/ID', 'Timeline'],
  Audit: ['/audit', 'pending-19'],
  Repositories: ['/repositories', 'billing-'],
  Rules: ['/rules', 'Protect main'],
  Agents: ['/agents', 'builder'],
  Hosts: ['/hosts', 'This host'],
  Settings: ['/settings', 'Personal tokens'],
} as const;

async function load(page: Page, route: string, text: string): Promise<number> {
  await page.goto(route, { waitUntil: 'commit' });
  const isShown = `document.querySelector('main')?.textContent.includes('${text}') && !document.querySelector('[aria-label=Loading]')`;
  return Number(await (await page.waitForFunction(`(${isShown}) && performance.now()`)).jsonValue());
}

export async function timePages(gates: Record<string, Gate>): Promise<void> {
  const cells = new Map(Object.keys(PAGES).map((name) => [name, [name]]));
  for (const gate of Object.values(gates)) {
    const [{ id }] = (await gate.rest('admin', '/calls?limit=1')).items;
    await withConsole(gate, async (page) => {
      for (const [name, [route, text]] of Object.entries(PAGES)) {
        const { loaded } = await interleave({ loaded: () => load(page, route.replace('ID', id), text) }, 5);
        cells.get(name)?.push(figure(loaded.median));
      }
    });
  }
  const row = table('Console pages, from a full load until the data shows (median ms)', [
    'Page',
    ...Object.keys(gates),
  ]);
  for (const line of cells.values()) row(...line);
}
