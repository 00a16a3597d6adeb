import { expect, test } from 'vitest';
import { startTestServer } from '../testing/server';

const scrape = (url: string, token?: string) =>
  fetch(`${url}/metrics`, { headers: token ? { authorization: `Bearer ${token}` } : {} });

test('metrics are for people and the metrics token, which opens nothing else', async () => {
  const { url, agent, addPerson } = await startTestServer({ metricsToken: 'scraper' });
  const tokens = [undefined, 'guess', agent.token, (await addPerson('auditor')).token, 'scraper'];
  const replies = await Promise.all(tokens.map((token) => scrape(url, token)));
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 403, 200, 200]);
  expect((await fetch(`${url}/api/v1/calls`, { headers: { authorization: 'Bearer scraper' } })).status).toBe(401);
});

test('without a metrics token, sending none opens only /healthz', async () => {
  const { url } = await startTestServer();
  expect((await scrape(url)).status).toBe(401);
  expect(await (await fetch(`${url}/healthz`)).json()).toEqual({ status: 'ok' });
});

test('metrics count calls from the start, and time them from the first scrape', async () => {
  const { url, agent, admin } = await startTestServer();
  const lines = async () => (await (await scrape(url, admin.token)).text()).split('\n');
  await admin.approve(await agent.submit('git_branch', { name: 'one' }));
  const waiting = await agent.submit('git_branch', { name: 'two' });
  expect(await lines()).toEqual(
    expect.arrayContaining([
      'countersign_calls_total{tool="git_branch",status="succeeded"} 1',
      'countersign_events_total{type="call.submitted"} 2',
      'countersign_unfinished_calls{status="pending"} 1',
      'countersign_database_up 1',
    ]),
  );
  await admin.approve(waiting);
  expect(await lines()).toEqual(
    expect.arrayContaining([
      'countersign_calls_total{tool="git_branch",status="succeeded"} 2',
      'countersign_unfinished_calls{status="pending"} 0',
      'countersign_run_seconds_count{tool="git_branch"} 1',
      'countersign_decision_seconds_count{tool="git_branch"} 1',
    ]),
  );
});
