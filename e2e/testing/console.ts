import { expect, type Page } from '@playwright/test';

export const queueRows = (page: Page) => page.getByRole('list', { name: 'Queue' }).getByRole('listitem');

export const auditRows = (page: Page) => page.getByRole('table', { name: 'Calls' }).locator('tbody tr');

export const openCall = (page: Page) => page.getByRole('article');

export const decisionButton = (page: Page, name: string) =>
  page.getByRole('region', { name: 'Decision', exact: true }).getByRole('button', { name, exact: true });

export const expectOpen = (page: Page, call: any) =>
  expect(openCall(page).getByRole('heading').first()).toHaveText(call.plan.summary);

/** Approves the call, which must be the one that the console shows, and gives the agent's answer. */
export async function approveOpen(page: Page, agent: { get(call: any, wait: number): Promise<any> }, call: any) {
  await expectOpen(page, call);
  await decisionButton(page, 'Approve').click();
  return agent.get(call, 30);
}
