import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { OutcomeUnknown } from '../tools/tool';
import { openToolbox } from '../tools/toolbox';
import { isAlive, notedProcesses } from './helper/processes';
import { failureOf, interceptGit } from './testing/programs';
import { createSandbox, type Sandbox } from './testing/sandbox';

const DOOMED = fileURLToPath(new URL('testing/doomed-server.ts', import.meta.url));
const runFolders = (box: Sandbox) => fs.readdirSync(`${box.dataDir}/git`).map((name) => `${box.dataDir}/git/${name}`);

/** Holds git at this verb until `release`. `reached` gives the processes of the server that got there. */
function holdGit(box: Sandbox, verb: string) {
  const release = () => fs.rmSync(`${box.root}/hold`, { force: true });
  fs.writeFileSync(`${box.root}/hold`, '');
  interceptGit(
    box,
    `[ $1 != ${verb} ] || { touch ${box.root}/held-$$; while [ -e ${box.root}/hold ]; do sleep 0.05; done; }`,
  );
  onTestFinished(release);
  const busy = () =>
    runFolders(box)
      .map((folder) => notedProcesses(`${folder}/processes`))
      .find((noted) => noted.some(({ pid }) => fs.existsSync(`${box.root}/held-${pid}`)));
  const reached = async () => {
    await expect.poll(busy).toBeDefined();
    return Object.fromEntries(busy()!.map((noted) => [noted.role, noted]));
  };
  return { release, reached };
}

async function killServerAt(box: Sandbox, verb: string, { request, site }: any, helperToo: boolean) {
  const held = holdGit(box, verb);
  const job = JSON.stringify({ options: box.toolboxOptions, request, site });
  const server = spawn(process.execPath, ['--import', 'tsx', DOOMED, job], { stdio: 'ignore' });
  onTestFinished(() => void server.kill('SIGKILL'));
  const processes = await held.reached();
  server.kill('SIGKILL');
  if (helperToo) process.kill(processes.helper.pid, 'SIGKILL');
  await once(server, 'exit');
  const successor = await openToolbox(box.toolboxOptions);
  return { ...held, processes, successor };
}

test.each([false, true])(
  'a local write outlives the server and is waited for (helper killed too: %s)',
  async (helperToo) => {
    const box = await createSandbox();
    const repo = box.repository('touch .git/refs/heads/other.lock');
    const planned = await box.plan('git_checkout', { ref: 'feat' }, repo.path);
    const { release, processes, successor } = await killServerAt(box, 'switch', planned, helperToo);

    const inspection = successor.inspect(planned.request, planned.site, planned.facts);
    expect(await Promise.race([inspection, sleep(1000, 'waiting')])).toBe('waiting');
    release();
    expect((await inspection).result).toMatchObject({ branch: 'feat' });
    expect(isAlive(processes.helper)).toBe(false);
    expect(fs.existsSync(`${repo.path}/.git/refs/heads/other.lock`)).toBe(true);
    await successor.close();
    expect(runFolders(box)).toHaveLength(1);
  },
);

test.each([false, true])('a stalled network command is ended (helper killed too: %s)', async (helperToo) => {
  const box = await createSandbox();
  const planned = await box.plan('git_clone', { url: `file://${box.repository().path}`, path: 'copy' });
  const { processes, successor } = await killServerAt(box, 'clone', planned, helperToo);
  expect((await successor.inspect(planned.request, planned.site, planned.facts)).result).toBeUndefined();
  expect(isAlive(processes.network)).toBe(false);
  await successor.close();
});

test('when the helper dies, the outcome is unknown until git ends, and a new helper takes over', async () => {
  const box = await createSandbox();
  const planned = await box.plan('git_branch', { name: 'n' }, box.repository().path);
  const { reached, release } = holdGit(box, 'update-ref');
  const failure = failureOf(planned.run());
  process.kill((await reached()).helper.pid, 'SIGKILL');
  release();
  expect(await failure).toBeInstanceOf(OutcomeUnknown);
  expect((await planned.inspect()).result).toMatchObject({ name: 'n' });
});

test('a config that keeps changing leaves one private folder', async () => {
  const box = await createSandbox();
  const repo = box.repository();
  for (const name of ['a', 'b', 'c']) {
    repo.sh(`git config user.name ${name}`);
    await box.call('git_status', {}, repo.path);
  }
  expect(fs.readdirSync(runFolders(box)[0]).filter((name) => name.startsWith('repository-'))).toHaveLength(1);
});
