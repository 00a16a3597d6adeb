// Installs the package outside the checkout, from a tarball and from a git URL, and uses each install as a newcomer would.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const AGENT = `
import { type Call, CountersignError, createClient } from 'countersign/client';

export async function work(url: string, token: string, origin: string, onPending: (call: Call) => void) {
  const gate = createClient({ url, token, onPending });
  await gate.git_clone({ url: origin, path: 'app' });
  const { name }: { name: string } = await gate.git_branch({ name: 'feature/my-feature' });
  await gate.git_checkout({ ref: name });
  // @ts-expect-error: the types know that git_branch needs a name
  return gate.git_branch({}).catch((error) => error instanceof CountersignError && error.code);
}
`;

const checkout = process.cwd();
const scratch = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'countersign-install-')));

const run = (cwd: string, program: string, args: string[], env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();

async function checkConsole(url: string) {
  const page = await fetch(url);
  const assets = [...(await page.text()).matchAll(/(?:src|href)="(\/_next\/[^"]+)"/g)].map(([, asset]) => asset);
  assert.ok(page.ok && assets.length > 0, 'the console has no page');
  for (const asset of assets) assert.equal((await fetch(`${url}${asset}`)).status, 200, asset);
}

async function checkInstall(label: string, source: string) {
  const project = path.join(scratch, label);
  const workspace = path.join(project, 'workspace');
  mkdirSync(workspace, { recursive: true });
  writeFileSync(path.join(project, 'package.json'), '{ "private": true, "type": "module" }');
  run(project, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source]);

  writeFileSync(path.join(project, 'agent.ts'), AGENT);
  run(project, path.join(checkout, 'node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'agent.ts']);

  const env = {
    PATH: process.env.PATH,
    HOME: project,
    COUNTERSIGN_WORKSPACE: workspace,
  } as unknown as NodeJS.ProcessEnv;
  const bin = path.join(project, 'node_modules/.bin/countersign');
  const countersign = (...args: string[]) =>
    run(project, bin, args, { ...env, COUNTERSIGN_PASSWORD: crypto.randomUUID() });
  const git = (...args: string[]) => run(workspace, 'git', args, env);
  git('init', '--quiet', '--initial-branch=main', 'origin');
  git(
    '-C',
    'origin',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--allow-empty',
    '-m',
    'a',
  );
  countersign('user', 'add', 'admin@example.com', '--role', 'admin');
  const headers = { authorization: `Bearer ${countersign('user', 'token', 'admin@example.com')}` };
  const token = countersign('agent', 'add', 'builder');

  const server = spawn(bin, ['serve', '--port', '0'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  try {
    let url: string | undefined;
    for await (const line of createInterface(server.stdout)) {
      url = /listening on port \d+: (\S+)/.exec(line)?.[1];
      if (url) break;
    }
    assert.ok(url, 'the server did not start');
    await checkConsole(url);
    const approve = ({ id, plan }: { id: string; plan: { digest: string } }) =>
      fetch(`${url}/api/v1/calls/${id}/approve`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ digest: plan.digest }),
      });
    const { work } = await import(pathToFileURL(path.join(project, 'agent.js')).href);
    assert.equal(await work(url, token, `file://${workspace}/origin`, approve), 'invalid-params');
    assert.equal(git('-C', 'app', 'branch', '--show-current'), 'feature/my-feature');
  } finally {
    server.kill();
    await exited;
  }
  console.log(`Installed from the ${label}: the console, the client and its types, clone, branch and checkout work.`);
}

try {
  // The last line is the file's name; the build's output comes before it.
  const tarball = run(checkout, 'npm', ['pack', '--loglevel=warn', '--pack-destination', scratch]).split('\n').at(-1);
  await checkInstall('tarball', path.join(scratch, tarball ?? ''));
  await checkInstall('git-url', `git+${pathToFileURL(checkout)}#${run(checkout, 'git', ['rev-parse', 'HEAD'])}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
