import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { crash, descendantsOf, isRunning } from './faults/testing/processes';
import { watchGit } from './faults/testing/watched-git';
import { freshProduct, runningProduct } from './hosts/testing/hosts';
import { startServer } from './server';
import { startTestServer } from './testing/server';

const oneLine = (text: RegExp) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^.*${text.source}.*\n$`)),
});

/** A server whose git is stuck in the middle of an approved `git_branch`. */
async function midCall() {
  const product = await freshProduct();
  const git = watchGit(product.box);
  Object.assign(product.env, git.env);
  await product.start();
  const repo = product.box.repository('site-1/app');
  const [admin, agent] = await Promise.all([product.addPerson('admin'), product.addAgent('builder', '--repo', repo)]);
  git.hold('site-1', 'before', 1);
  onTestFinished(() => git.release('site-1'));
  const call = await agent.submit('git_branch', { name: 'topic' });
  await admin.ok('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest });
  await expect.poll(() => git.isHeld('site-1')).toBe(true);
  return { product, admin, agent, call, release: () => git.release('site-1') };
}

describe('a start that cannot work says why in one line', () => {
  test.for([
    ['missing', undefined, /git was not found\. Install git 2\.39/],
    ['too old', 'git version 2.30.2', /git 2\.30\.2 is too old\. Install git 2\.39/],
  ])('git is %s', async ([, version, message]) => {
    const { run, box } = await freshProduct();
    mkdirSync(`${box.root}/bin`);
    if (version) writeFileSync(`${box.root}/bin/git`, `#!/bin/sh\necho ${version}\n`, { mode: 0o755 });
    expect(await run(['serve', '--port', '0'], { env: { PATH: `${box.root}/bin` } })).toEqual(oneLine(message));
  });

  test('the data folder cannot be written', async () => {
    const { run, box } = await freshProduct();
    const result = await run(['serve', '--port', '0', '--data', `${box.home}/.gitconfig/data`]);
    expect(result).toEqual(oneLine(/Cannot write to the data folder .* --data/));
  });

  test('the port is taken, and nothing is left open', async () => {
    const squatter = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void squatter.close());
    await once(squatter, 'listening');
    const { port } = squatter.address();
    const { run } = await freshProduct();
    expect(await run(['serve', '--port', `${port}`])).toEqual(oneLine(/Port \d+ is taken.*--port/));

    const { restart, settings, box } = await startTestServer();
    await restart(async () => {
      const children = descendantsOf(process.pid, 1).length;
      await expect(startServer({ ...settings, port }, box.env)).rejects.toThrow('is taken');
      expect(descendantsOf(process.pid, 1)).toHaveLength(children);
    });
  });
});

test('a second server on the data folder is refused before it recovers anything', async () => {
  const { product, admin, call, release } = await midCall();
  expect(await product.run(['serve', '--port', '0'])).toEqual(oneLine(/already running on the data folder/));
  expect((await admin.get(call)).status).toBe('running');
  release();
  expect((await admin.settled(await admin.get(call))).status).toBe('succeeded');
});

test('kill -9 frees the data folder at once, and leaves no process behind', async () => {
  const { product, admin, agent } = await runningProduct();
  const call = await agent.submit('git_branch', { name: 'topic' });
  const children = descendantsOf(product.pid());
  await crash(product);
  await product.start();
  expect((await admin.approve(call)).status).toBe('succeeded');
  await expect.poll(() => children.filter(isRunning)).toEqual([]);
});

test('SIGTERM lets a running call finish, answers those who wait, and waits for no idle connection or feed', async () => {
  const { product, admin, agent, call, release } = await midCall();
  const pending = await agent.submit('git_branch', { name: 'undecided' });
  const waits = Promise.all([agent.get(call, 60), agent.get(pending, 60)]);
  const headers = { authorization: `Bearer ${admin.token}` };
  const feed = await fetch(`${product.url()}/api/trpc/live.feed?input={}`, { headers });
  const silent = connect(Number(new URL(product.url()).port), '127.0.0.1').on('error', () => {});
  await Promise.all([once(silent, 'connect'), agent.get(call, 0.2)]);
  const children = descendantsOf(product.pid());

  const stopped = product.stop();
  await expect.poll(product.output).toContain('stopping when the running calls have ended');
  release();
  await stopped;
  expect((await waits).map(({ status }) => status)).toEqual(['succeeded', 'pending']);
  await feed.text().catch(() => {});
  expect(children.filter(isRunning)).toEqual([]);
  expect(product.output()).not.toContain('"level":"error"');
});

test('a second signal ends the wait, and the next start settles the call', async () => {
  const { product, admin, call, release } = await midCall();
  const stopped = product.stop();
  await expect.poll(product.output).toContain('signal again');
  await sleep(300);
  process.kill(product.pid(), 'SIGINT');
  await stopped;
  await product.start();
  expect((await admin.get(call, 0.6)).status).toBe('running');
  release();
  expect((await admin.settled(await admin.get(call))).status).toBe('succeeded');
});

test('a host keeps its name, and a new name strands no call', async () => {
  const { product, admin, agent } = await runningProduct();
  const call = await agent.submit('git_branch', { name: 'topic' });
  await product.stop();
  await product.start('--node-name', 'renamed');
  await product.stop();
  await product.start();
  const { items } = await admin.ok('GET', '/hosts');
  expect(items).toMatchObject([
    { name: 'renamed', names: ['renamed', call.node], status: 'up', calls: { pending: 1 } },
  ]);
  expect((await admin.approve(call)).status).toBe('succeeded');
});
