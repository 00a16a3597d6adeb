import { expect, test } from 'vitest';
import { apiFor } from '../testing/api';
import { usageOf } from './testing/processes';
import { times, watchedServer } from './testing/server';

const AGENTS = 500;

test(`${AGENTS} agents wait at once, and each gets its own answer`, { timeout: 600_000 }, async () => {
  const { product, admin, repo, sh } = await watchedServer();
  const agents = await times(AGENTS, async (n) => {
    const { token } = await admin.trpc.agents.create.mutate({ name: `agent-${n}`, repo });
    return apiFor(product.url(), token);
  });
  const calls = await times(AGENTS, (n) => agents[n].submit('git_branch', { name: `branch-${n}` }));
  const answers = times(AGENTS, async (n) => {
    let call = calls[n];
    while (['pending', 'approved', 'running'].includes(call.status)) call = await agents[n].get(call, 60);
    return call.result?.name ?? call.error.message;
  });
  await admin.get(calls[0], 1);
  if (process.platform === 'linux') console.info(`With ${AGENTS} agents waiting:`, usageOf(product.pid()));

  const isApproved = (n: number) => n % 5 === 0;
  await times(AGENTS, (n) =>
    isApproved(n) ? admin.approve(calls[n]) : admin.ok('POST', `/calls/${calls[n].id}/deny`, { reason: `not ${n}` }),
  );
  expect(await answers).toEqual(
    calls.map((_, n) => (isApproved(n) ? `branch-${n}` : `Denied by the operator: not ${n}`)),
  );
  expect(sh('git branch --list "branch-*" | wc -l')).toBe(`${AGENTS / 5}`);
});
