import { expect, test } from 'vitest';
import { startTestServer } from '../testing/server';

const approval = (call: any) => ['POST', `/calls/${call.id}/approve`, { digest: call.plan.digest }] as const;

test('a rule applies at once, and each call records the rule as it stood', async () => {
  const { admin, agent } = await startTestServer();
  const allow = await admin.ok('POST', '/rules', { effect: 'allow', actionClass: 'vcs.*' });
  const deny = await admin.ok('POST', '/rules', {
    effect: 'deny',
    branch: 'release/*',
    description: 'Releases are cut by hand',
  });
  expect(await agent.submit('git_branch', { name: 'n' })).toMatchObject({
    status: 'succeeded',
    ruling: { rule: allow },
    decisions: [{ by: `rule:${allow.id}` }],
  });
  const denied = await agent.submit('git_branch', { name: 'release/1' });
  expect(denied).toMatchObject({
    status: 'denied',
    error: { message: expect.stringContaining('Releases are cut by hand') },
  });
  await admin.ok('DELETE', `/rules/${deny.id}`);
  expect((await admin.get(denied)).ruling.rule).toEqual({ ...deny, author: 'admin@example.com' });
  expect((await agent.submit('git_branch', { name: 'release/1' })).status).toBe('succeeded');
});

test('a deny rule stops a call that was already waiting', async () => {
  const { admin, agent, git } = await startTestServer();
  const call = await agent.submit('git_branch', { name: 'n' });
  await admin.ok('POST', '/rules', { effect: 'deny', tool: 'git_branch' });
  expect((await admin.approve(call)).status).toBe('denied');
  expect(git('branch --list n')).toBe('');
});

test('a read that a rule asks about reaches the agent once it is approved', async () => {
  const { admin, agent } = await startTestServer();
  await admin.ok('POST', '/rules', { effect: 'ask', tool: 'git_log' });
  const call = await agent.submit('git_log');
  expect((await admin.approve(call)).result).toBeNull();
  expect((await agent.get(call)).result.commits).toHaveLength(2);
});

test('two different people must approve, and not the owner', async () => {
  const { admin, addAgent, addPerson, repo } = await startTestServer();
  const [owner, second] = [await addPerson('operator', 'owner@example.com'), await addPerson('operator')];
  const agent = await addAgent({ name: 'owned', owner: 'owner@example.com', repo });
  await admin.ok('POST', '/rules', { effect: 'ask', approvals: 2, notOwner: true });
  const call = await agent.submit('git_branch', { name: 'n' });
  expect((await owner.request(...approval(call))).status).toBe(403);
  expect((await admin.approve(call)).status).toBe('pending');
  expect((await admin.request(...approval(call))).status).toBe(409);
  expect((await second.approve(call)).status).toBe('succeeded');

  const undo = await admin.ok('POST', `/calls/${call.id}/undo`, {});
  expect(undo.status).toBe('pending');
  expect((await owner.request(...approval(undo))).status).toBe(403);
  expect((await second.approve(undo)).status).toBe('succeeded');
});

test('the approval of someone who has since lost the role does not count', async () => {
  const { admin, agent, addPerson, services } = await startTestServer();
  const leaver = await addPerson('operator');
  await admin.ok('POST', '/rules', { effect: 'ask', approvals: 2 });
  const call = await leaver.approve(await agent.submit('git_branch', { name: 'n' }));
  await services.log.write(async (transaction) => {
    await transaction.queries.user.update({ where: { email: 'operator@example.com' }, data: { role: 'auditor' } });
    transaction.append({ type: 'user.role-changed', actor: { kind: 'cli', name: 'test' }, data: {} });
  });
  const after = await admin.approve(call);
  expect([after.status, after.decisions.map((decision) => decision.void)]).toEqual(['pending', [true, undefined]]);
});

test('a pause holds approved and allowed calls until it ends', async () => {
  const { admin, agent, addAgent, git, repo } = await startTestServer();
  await admin.ok('POST', '/rules', { effect: 'allow' });
  await admin.ok('POST', '/pause', { agent: 'builder' });
  const call = await agent.submit('git_branch', { name: 'n' }, { wait: 1 });
  expect([call.status, git('branch --list n')]).toEqual(['approved', '']);
  expect((await (await addAgent({ name: 'other', repo })).submit('git_branch', { name: 'm' })).status).toBe(
    'succeeded',
  );
  await admin.ok('POST', '/resume', { agent: 'builder' });
  expect((await agent.get(call, 60)).status).toBe('succeeded');
});

test('ten calls from branch to push take two human decisions with one grant', async () => {
  const { agent, addPerson, box, git, repo } = await startTestServer();
  const operator = await addPerson('operator');
  git(`clone -q --bare . ../origin.git; git remote add origin file://${box.workspace}/origin.git; git fetch -q`);
  const first = await agent.submit('git_branch', { name: 'feature/x' });
  await operator.ok('POST', `/calls/${first.id}/grant`, { digest: first.plan.digest, scope: 'branch-writes' });
  const calls = [await agent.get(first, 60), await agent.submit('git_checkout', { ref: 'feature/x' })];
  for (const file of ['a', 'b']) {
    box.sh(`echo ${file} >${file}`, repo);
    calls.push(
      await agent.submit('git_status'),
      await agent.submit('git_add', { paths: [file] }),
      await agent.submit('git_commit', { message: file }),
    );
  }
  calls.push(await agent.submit('git_log'), await operator.approve(await agent.submit('git_push')));

  expect(calls.map(({ status }) => status)).toEqual(Array(10).fill('succeeded'));
  expect(calls.flatMap(({ decisions }) => decisions).filter(({ via }) => via !== 'rule')).toHaveLength(2);
  expect(git('--git-dir=../origin.git rev-parse feature/x')).toBe(git('rev-parse HEAD'));
  expect((await agent.submit('git_checkout', { ref: 'main' })).status).toBe('pending');
});

test('a grant lasts at most 8 hours, never covers a push to the default branch, and ends with one request', async () => {
  const { admin, agent, addPerson, box, git } = await startTestServer();
  const operator = await addPerson('operator');
  const grant = (call, terms) =>
    operator.request('POST', `/calls/${call.id}/grant`, { digest: call.plan.digest, ...terms });
  git(
    `clone -q --bare . ../origin.git; git remote add origin file://${box.workspace}/origin.git; git fetch -q; git commit -q --allow-empty -m more`,
  );
  const push = await agent.submit('git_push');
  expect((await grant(push, { scope: 'same-tool' })).status).toBe(403);
  expect((await agent.get(push)).status).toBe('pending');

  const call = await agent.submit('git_branch', { name: 'n' });
  expect((await grant(call, { scope: 'repo-writes', minutes: 481 })).status).toBe(400);
  const { id } = (await grant(call, { scope: 'repo-writes' })).body.grant;
  expect((await agent.submit('git_branch', { name: 'm' })).status).toBe('succeeded');
  await operator.ok('DELETE', `/rules/${id}`);
  expect((await agent.submit('git_branch', { name: 'o' })).status).toBe('pending');

  const rule = await admin.ok('POST', '/rules', { effect: 'deny' });
  expect((await operator.request('DELETE', `/rules/${rule.id}`)).status).toBe(403);
});

test('YAML replaces the rules as a whole, after a preview of past calls', async () => {
  const { admin, agent } = await startTestServer();
  const kept = await admin.ok('POST', '/rules', { effect: 'deny', tool: 'git_push' });
  const call = await agent.submit('git_branch', { name: 'n' });
  const yaml = `${(await admin.trpc.rules.export.query()).yaml}  - effect: allow\n    tool: git_branch\n`;
  expect(await admin.trpc.rules.preview.mutate({ yaml })).toMatchObject({
    changed: 1,
    calls: [{ id: call.id, before: 'ask', after: 'allow' }],
  });
  expect((await admin.request('PUT', '/rules', { yaml: `${yaml}    oops: 1\n` })).status).toBe(400);
  expect((await admin.ok('GET', '/rules')).items).toEqual([kept]);
  await admin.ok('PUT', '/rules', { yaml });
  expect((await admin.ok('GET', '/rules')).items).toMatchObject([kept, { effect: 'allow', tool: 'git_branch' }]);
});

test('what is always approved is suggested, until someone denies it', async () => {
  const { admin, agent, repo } = await startTestServer();
  for (const name of 'abcde') await admin.approve(await agent.submit('git_branch', { name }));
  expect(await admin.trpc.rules.suggestions.query()).toEqual([
    { approved: 5, rule: { effect: 'allow', agent: 'builder', tool: 'git_branch', repo } },
  ]);
  await admin.ok('POST', `/calls/${(await agent.submit('git_branch', { name: 'f' })).id}/deny`, {});
  expect(await admin.trpc.rules.suggestions.query()).toEqual([]);
});

test("a revoked agent's grants end, and no new agent takes its name", async () => {
  const { agent, admin } = await startTestServer();
  const { id, plan } = await agent.submit('git_branch', { name: 'n' });
  await admin.ok('POST', `/calls/${id}/grant`, { digest: plan.digest, scope: 'repo-writes', minutes: 60 });
  expect((await admin.ok('GET', '/rules')).items).toHaveLength(1);
  await admin.trpc.agents.revoke.mutate({ name: 'builder' });
  expect((await admin.ok('GET', '/rules')).items).toEqual([]);
  await expect(admin.trpc.agents.create.mutate({ name: 'builder' })).rejects.toThrow('a revoked agent named builder');
});
