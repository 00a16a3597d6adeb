import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { defaultLimits, type Limits } from '../../limits';
import { parseParams } from '../../tools/params';
import { type CallableName, callables } from '../../tools/registry';
import type { RunControl } from '../../tools/tool';
import { openToolbox, type Requester, type ToolboxOptions } from '../../tools/toolbox';
import { findLayout } from '../guard/layout';
import { GitHost } from '../host';
import type { Stage } from '../runner';
import { Workspace } from '../workspace';

const GITCONFIG = '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n';

/** main holds c1 (tagged v1) and c2, which changes g. feat leaves c1, changes f and adds `new`. `.env` is ignored. */
const HISTORY = `mkdir docs; for file in f g docs/d; do echo 1 >$file; done; echo .env >.gitignore
git add -A; git commit -qm c1; git tag -am v1 v1
git checkout -qb feat; echo feat >f; echo new >new; git add -A; git commit -qm feat
git checkout -q main; echo 2 >>g; git commit -qam c2`;

export interface SandboxOptions {
  limits?: Partial<Limits>;
  env?: Record<string, string>;
  /** The caller closes it, as when one sandbox serves a whole file. By default it goes when the test ends. */
  shared?: boolean;
}

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

/** A workspace, a home and a data folder of their own, with the real toolbox on them. `bin` is first on PATH. */
export async function createSandbox(options: SandboxOptions = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'countersign-')));
  const folder = (name: string) => fs.mkdirSync(path.join(root, name), { recursive: true })!;
  const [workspace, home, bin, dataDir] = [folder('workspace'), folder('home'), folder('bin'), folder('data')];
  fs.writeFileSync(path.join(home, '.gitconfig'), GITCONFIG);
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: home, GIT_CONFIG_NOSYSTEM: '1', ...options.env } as any;
  const trusted: { key: string; valueHash: string }[] = [];
  const toolboxOptions: ToolboxOptions = {
    workspaces: [workspace],
    dataDir,
    limits: { ...defaultLimits, ...options.limits },
    env,
    trustedConfig: async () => trusted,
  };
  const toolbox = await openToolbox(toolboxOptions);
  let host: GitHost | undefined;
  let repositories = 0;

  const sh = (script: string, cwd = workspace) =>
    execFileSync('bash', ['-ec', script], { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 }).trim();

  /** A new repository with no commit. The first is `r` in the workspace. */
  function emptyRepository(script = '', initFlags = '') {
    const top = path.join(workspace, repositories++ === 0 ? 'r' : `r${repositories}`);
    sh(`git init -q ${initFlags} '${top}'; cd '${top}'; ${script}`);
    return { path: top, sh: (more: string) => sh(more, top) };
  }

  async function plan(tool: CallableName, input: object, repo?: string, requester: Partial<Requester> = {}) {
    const params = parseParams(tool, callables[tool].params, { ...input });
    const request = { callId: randomUUID(), tool, params, requester: { name: 'tester', maps: [], ...requester } };
    const site = await toolbox.locate(request, repo === undefined ? undefined : { path: repo, known: false });
    const planned = await toolbox.plan(request, site);
    const idle = { signal: new AbortController().signal, onProgress() {}, onOutput() {} };
    return {
      ...(await planned.describe()),
      callId: request.callId,
      request,
      site,
      digest: planned.digest,
      facts: planned.facts as any,
      /** Also holds the result against the tool's schema. */
      run: async (control: Partial<RunControl> = {}): Promise<any> =>
        callables[tool].result.strict().parse(await planned.run({ ...idle, ...control })),
      inspect: () => toolbox.inspect(request, site, JSON.parse(JSON.stringify(planned.facts))),
    };
  }

  async function close() {
    await Promise.all([toolbox.close(), host?.close()]);
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }

  if (!options.shared) onTestFinished(close);
  return {
    root,
    workspace,
    home,
    bin,
    dataDir,
    env,
    /** Push a key and value hash here to trust them. */
    trusted,
    toolbox,
    toolboxOptions,
    sh,
    emptyRepository,
    repository: (script = '', initFlags = '') => emptyRepository(`${HISTORY}\n${script}`, initFlags),
    plan,
    call: async (...args: Parameters<typeof plan>) => (await plan(...args)).run(),
    open(top: string, stage: Stage = 'approved') {
      host ??= new GitHost(toolboxOptions);
      const confined = new Workspace({ workspaces: [workspace], dataDir });
      return host.open(findLayout(top, confined), confined, { stage });
    },
    close,
  };
}

/** One sandbox for all the tests of a file, which saves starting a helper process for each. */
export async function sharedSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const box = await createSandbox({ ...options, shared: true });
  afterAll(box.close);
  return box;
}
