import { expect, onTestFinished, test } from 'vitest';
import { startStalledServer } from '../git/testing/servers';
import { times, watchedServer } from './testing/server';

test('a body over the limit is refused on every interface, even one without end', async () => {
  const { product, agent } = await watchedServer({ COUNTERSIGN_MAX_BODY_BYTES: '2000' });
  const headers = {
    authorization: `Bearer ${agent.token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  for (const route of ['/api/v1/calls', '/api/trpc/calls.submit', '/mcp']) {
    const unending = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.alloc(50_000, ' ')) });
    for (const body of [JSON.stringify({ intent: 'x'.repeat(2000) }), unending]) {
      const reply = await fetch(product.url() + route, {
        method: 'POST',
        headers,
        body,
        duplex: 'half',
        signal: AbortSignal.timeout(10_000),
      });
      expect.soft([reply.status, await reply.text()], route).toEqual([413, expect.stringContaining('max-body-bytes')]);
    }
  }
});

test("one agent's unfinished calls and its calls a minute are limited, and another's are not", async () => {
  const limits = { COUNTERSIGN_MAX_UNFINISHED_CALLS: '3', COUNTERSIGN_MAX_CALLS_PER_MINUTE: '20' };
  const { product, agent, repo } = await watchedServer(limits);
  const other = await product.addAgent('other', '--repo', repo);
  const refusal = ({ status, headers, body }) => [status, headers.has('retry-after'), body.error?.message];

  const writes = await times(10, (n) =>
    agent.request('POST', '/calls', { tool: 'git_branch', params: { name: `b${n}` } }),
  );
  expect(writes.filter(({ status }) => status !== 200).map(refusal)).toEqual(
    Array(7).fill([429, true, expect.stringContaining('max-unfinished-calls')]),
  );
  const large = await agent.request('POST', '/calls', { tool: 'git_status', repo: '/', intent: 'é'.repeat(6000) });
  expect(refusal(large)).toEqual([429, true, expect.stringContaining('max-calls-per-minute')]);
  expect((await other.submit('git_status')).status).toBe('succeeded');
  expect((await other.submit('git_branch', { name: 'mine' })).status).toBe('pending');
});

test('results and stored diffs are cut and marked, and a large file hides no other', async () => {
  const { agent, admin, sh } = await watchedServer({
    COUNTERSIGN_MAX_RESULT_BYTES: '10000',
    COUNTERSIGN_MAX_FILE_DIFF_BYTES: '5000',
    COUNTERSIGN_MAX_DIFF_BYTES: '20000',
  });
  sh('for n in 1 2 3 4 5 6 7 8; do seq 200000 >large-$n; done; echo needle >last; git add .');
  const { result } = await agent.submit('git_diff', { staged: true });
  expect(result.truncated).toBe(true);
  expect(result.diff.length).toBeLessThanOrEqual(10_000);

  const { id, plan } = await agent.submit('git_commit', { message: 'large' });
  const evidence = JSON.stringify(await admin.trpc.calls.evidence.query({ id, digest: plan.digest }));
  expect(evidence.length).toBeLessThan(40_000);
  expect(evidence).toMatch(/truncated/);
  expect(evidence).toContain('needle');
});

test('git processes past the limit queue', async () => {
  const { product, git, agent, approve } = await watchedServer({ COUNTERSIGN_MAX_GIT_PROCESSES: '2' });
  const sites = ['site-1', 'site-2', 'site-3', 'site-4'];
  const calls = await times(4, (n) =>
    agent.submit('git_branch', { name: 'b' }, { repo: product.box.repository(`${sites[n]}/app`) }),
  );
  for (const site of sites) git.hold(site, 'before', 1);
  await Promise.all(calls.map(approve));
  await expect.poll(() => sites.filter(git.isHeld)).toHaveLength(2);
  expect(sites.flatMap(git.steps)).toHaveLength(2);
  for (const site of sites) git.release(site);
  expect(await times(4, async (n) => (await agent.get(calls[n], 60)).status)).toEqual(Array(4).fill('succeeded'));
});

test.for([
  ['NETWORK_SILENCE', 'of silence'],
  ['NETWORK_TIMEOUT', 'limit of 1 s'],
])('a remote that never answers is given up at the %s limit', async ([limit, message]) => {
  const { product, agent, admin } = await watchedServer({ [`COUNTERSIGN_${limit}_SECONDS`]: '1' });
  const remote = await startStalledServer();
  onTestFinished(() => remote.close());
  const { error } = await admin.approve(await agent.submit('git_clone', { url: remote.url('app'), path: 'copy' }));
  expect(error).toEqual({ code: 'timeout', message: expect.stringContaining(message) });
  expect(product.box.sh('ls -A')).toBe('site-0');
});

test('a local command is stopped at its limit', async () => {
  const { git, agent, admin, sh } = await watchedServer({ COUNTERSIGN_LOCAL_TIMEOUT_SECONDS: '4' });
  git.hold('site-0', 'before', 1);
  const { error } = await admin.approve(await agent.submit('git_branch', { name: 'topic' }));
  expect(error.message).toContain('limit of 4 s');
  expect(sh('git branch --list topic')).toBe('');
});

test('work too large to save is a danger, and the oldest undo data goes first', async () => {
  const limits = { COUNTERSIGN_MAX_UNDO_BYTES: '500000', COUNTERSIGN_MAX_UNDO_TOTAL_BYTES: '450000' };
  const { product, agent, admin, sh } = await watchedServer(limits);
  const discard = (bytes: number) => {
    sh(`head -c ${bytes} /dev/urandom >readme`);
    return agent.submit('git_reset', { mode: 'hard', ref: 'HEAD' });
  };
  const tooLarge = await discard(600_000);
  expect(tooLarge.plan.undoable).toBe(false);
  expect(tooLarge.plan.warnings).toContainEqual(
    expect.objectContaining({ level: 'danger', message: expect.stringContaining('undone') }),
  );
  await agent.ok('POST', `/calls/${tooLarge.id}/cancel`);

  const older = await admin.approve(await discard(300_000));
  const newer = await admin.approve(await discard(300_000));
  const undoStatus = async ({ id }) => (await admin.request('GET', `/calls/${id}/undo`)).status;
  await product.stop();
  await product.start();
  await expect.poll(() => undoStatus(older)).toBe(409);
  expect(await undoStatus(newer)).toBe(200);
  await product.stop();
  await product.start('--undo-retention-days', '0.0000001');
  await expect.poll(() => undoStatus(newer)).toBe(409);
});
