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
  Repositories: ['/repositories', 'main'],
  Rules: ['/rules', 'Protect main'],
  Agents: ['/agents', 'builder'],
  Hosts: ['/hosts', 'This console'],
  Settings: ['/settings', 'Personal tokens'],
} as const;

/** Runs in the page. */
const timeIfShown = (text: string) =>
  document.querySelector('main')?.textContent.includes(text) &&
  !document.querySelector('[aria-label=Loading]') &&
  performance.now();

/** The median milliseconds from a full load until `text` shows. */
export async function timePage(page: Page, route: string, text: string): Promise<string> {
  const load = async () => {
    await page.goto(route, { waitUntil: 'commit' });
    return Number(await (await page.waitForFunction(timeIfShown, text)).jsonValue());
  };
  return figure((await interleave({ load }, 5)).load.median);
}

export async function timePages(gates: Record<string, Gate>): Promise<void> {
  const cells = new Map(Object.keys(PAGES).map((name) => [name, [name]]));
  for (const gate of Object.values(gates)) {
    const [{ id }] = (await gate.rest('admin', '/calls?limit=1')).items;
    await withConsole(gate, async (page) => {
      for (const [name, [route, text]] of Object.entries(PAGES))
        cells.get(name)?.push(await timePage(page, route.replace('ID', id), text));
    });
  }
  const row = table('Console pages, from a full load until the data shows (median ms)', [
    'Page',
    ...Object.keys(gates),
  ]);
  for (const line of cells.values()) row(...line);
}
