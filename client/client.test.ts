import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { sharedGate } from '../server/cli/testing/gate';
import { CountersignError, createClient } from './index';

const gate = sharedGate();

/** Passes requests on, and spoils the replies for which `spoil` says so. */
async function unreliableProxy(target: string, spoil: (count: number) => 'drop' | 'busy' | undefined) {
  let count = 0;
  const proxy = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const { method, headers } = request;
    const reply = await fetch(target + request.url, {
      method,
      headers: { authorization: headers.authorization! },
      body: body.length ? body : undefined,
    });
    const fault = spoil(++count);
    if (fault === 'drop') return response.destroy();
    if (fault === 'busy') return response.writeHead(502).end('Bad gateway');
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(await reply.text());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  return `http://127.0.0.1:${(proxy.address() as any).port}`;
}

test('a method waits for the decision through a crash of the server', async () => {
  const agent = await gate.newAgent();
  const heard: string[] = [];
  const client = createClient({ ...agent, onPending: ({ url }) => heard.push(url) });
  const branching = client.git_branch({ name: 'topic' }, { intent: 'why' });
  const pending = await agent.pending();
  await gate.product.stop('SIGKILL');
  const reading = client.git_log({ limit: 1 });
  await gate.product.start();
  await gate.approve(pending);
  expect(await branching).toMatchObject({ name: 'topic' });
  expect((await reading).commits).toHaveLength(1);
  expect(heard).toEqual([pending.url]);
  expect(await agent.calls('&tool=git_branch')).toMatchObject([{ intent: 'why' }]);
});

test('lost replies run a write once, and a read again', async () => {
  const agent = await gate.newAgent();
  await agent.allowAll();
  const faults = [undefined, 'drop', 'busy', undefined, 'drop'] as const;
  const client = createClient({ ...agent, url: await unreliableProxy(agent.url, (count) => faults[count]) });
  expect(await client.git_branch({ name: 'once' })).toMatchObject({ name: 'once' });
  expect(await agent.calls()).toHaveLength(1);
  expect((await client.git_log({}, { idempotencyKey: 'read' })).commits).toHaveLength(2);
});

test("errors carry the contract's code and the call", async () => {
  const agent = await gate.newAgent();
  const client = createClient(agent);
  const failed = await client.git_checkout({ ref: 'nowhere' }).catch((error) => error);
  expect(failed).toBeInstanceOf(CountersignError);
  expect(failed).toMatchObject({ code: 'ref-not-found', call: { status: 'failed' } });
  await expect(client.git_branch({} as any)).rejects.toMatchObject({ code: 'invalid-params', call: undefined });

  const denied = client.git_branch({ name: 'no' }).catch((error) => error);
  await gate.deny(await agent.pending(), 'Not now');
  expect(await denied).toMatchObject({ code: 'denied', message: expect.stringContaining('Not now') });

  const url = await unreliableProxy(agent.url, () => 'drop');
  const lost = createClient({ ...agent, url, retrySeconds: 0.1 }).git_status();
  await expect(lost).rejects.toMatchObject({ code: 'unreachable' });
});

test('aborting withdraws the call', async () => {
  const agent = await gate.newAgent();
  const stop = new AbortController();
  const options = { signal: stop.signal, onPending: () => stop.abort(new Error('enough')) };
  await expect(createClient(agent).git_branch({ name: 'x' }, options)).rejects.toThrow('enough');
  expect(await agent.calls()).toMatchObject([{ status: 'cancelled' }]);
});

test('aborting also ends the retries of a submission', async () => {
  const agent = await gate.newAgent();
  const stop = new AbortController();
  let sent = 0;
  const url = await unreliableProxy(agent.url, (count) => {
    sent = count;
    stop.abort(new Error('enough'));
    return 'busy';
  });
  await expect(createClient({ ...agent, url }).git_status({}, { signal: stop.signal })).rejects.toThrow('enough');
  expect(sent).toBe(1);
});

test('runHooks gives hooks what git would, and reports them', async () => {
  const agent = await gate.newAgent();
  await agent.allowAll();
  agent.sh(`git init -q --bare ../hooked.git; git remote add origin "file://$(dirname $PWD)/hooked.git"
    mkdir .git/own-hooks; git config core.hooksPath .git/own-hooks; cd .git/own-hooks
    echo 'git diff --cached --name-only >.git/saw-commit' >pre-commit
    echo 'printf "\\nChange-Id: 1\\n" >>"$1"' >commit-msg
    echo '{ echo "$1"; cat; } >.git/saw-push' >pre-push
    chmod +x *; cd ../..; echo a >staged; git add staged; echo more >>readme`);
  const guessing = createClient({ ...agent, repo: undefined, runHooks: true });
  await expect(guessing.git_commit({ message: 'Edit' })).rejects.toMatchObject({ code: 'repo-required' });
  const client = createClient({ ...agent, runHooks: true });
  const { hash } = await client.git_commit({ message: 'Edit', files: ['readme'] });
  expect(agent.sh('cat .git/saw-commit; git diff --cached --name-only')).toBe('readme\nstaged');
  expect(agent.sh('git log -1 --format=%B')).toBe('Edit\n\nChange-Id: 1');
  await client.git_push();
  expect(agent.sh('cat .git/saw-push')).toBe(`origin\nrefs/heads/main ${hash} refs/heads/main ${'0'.repeat(40)}`);
  expect((await agent.calls()).map(({ hooksRun }: any) => hooksRun)).toEqual([
    ['pre-push'],
    ['pre-commit', 'commit-msg'],
  ]);
});
