import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { sharedGate } from '../server/cli/testing/gate';
import { packagePath } from '../server/package-root';
import { BIN } from '../server/testing/product';

const gate = sharedGate();
const { box } = gate.product;
const project = path.join(box.root, 'project');
const PATH = `${project}:${process.env.PATH}`;
const lacksTools = !process.env.CI && ['python3', 'curl'].some((tool) => spawnSync(tool, ['--version']).error);

beforeAll(async () => {
  box.repository('app');
  box.sh('git clone -q --bare app origin.git');
  fs.mkdirSync(path.join(project, 'node_modules'), { recursive: true });
  fs.symlinkSync(packagePath(''), path.join(project, 'node_modules/countersign'));
  fs.symlinkSync(BIN, path.join(project, 'countersign'));
});

/** A page's code blocks, aimed at this test's server and folders. Those marked `console` need a machine set up for them. */
function blocksOf(page: string) {
  const text = fs
    .readFileSync(packagePath(`docs/${page}`), 'utf8')
    .replaceAll('http://127.0.0.1:4180', gate.product.url())
    .replaceAll('https://git.example.com/team/app.git', `file://${box.workspace}/origin.git`)
    .replaceAll('/srv/projects', box.workspace);
  const blocks = [...text.matchAll(/^ *```(\w+)\n(.*?)^ *```$/gms)];
  return blocks.map(([, language, code]) => ({ language, code })).filter(({ language }) => language !== 'console');
}

const AS_SHELL: Record<string, (code: string) => string> = {
  sh: (code) => code,
  python: (code) => `python3 - <<'END'\n${code}END`,
  ts: (code) => `cat >example.mts <<'END'\n${code}END\n'${packagePath('node_modules/.bin/tsx')}' example.mts`,
};

test.skipIf(lacksTools).each([
  ['api.md', ['git_log']],
  ['client.md', ['git_log', 'git_branch', 'git_checkout']],
  ['cli.md', ['git_status', 'git_branch']],
  ['guides/laptop.md', []],
  ['guides/team.md', ['git_clone', 'git_branch']],
  ['guides/http.md', ['git_clone', 'git_branch', 'git_checkout', 'git_status']],
])('the examples in %s run, with an operator who approves', async (page, tools) => {
  const list = async (query = '') => (await gate.admin().ok('GET', `/calls${query}`)).items;
  const { env } = await gate.newAgent();
  const before = (await list()).length;
  const script = blocksOf(page).map(({ language, code }) => AS_SHELL[language](code));
  const token = page.startsWith('guides/') ? '' : env.COUNTERSIGN_TOKEN;
  const options = { cwd: project, env: { ...gate.product.env, ...env, PATH, COUNTERSIGN_TOKEN: token } };
  const running = promisify(execFile)('bash', ['-eo', 'pipefail', '-c', script.join('\n')], options);
  const outcome = running.then(() => 'done', String);
  const tick = () => new Promise((resolve) => setTimeout(resolve, 100));
  while (!(await Promise.race([outcome, tick()])))
    for (const call of await list('?status=pending')) await gate.approve(call);

  expect(await outcome).toBe('done');
  const made = (await list()).reverse().slice(before);
  expect(made.map(({ tool, status }: any) => `${tool} ${status}`)).toEqual(tools.map((tool) => `${tool} succeeded`));
});

test('both settings in mcp.md connect', async () => {
  const { token, cwd } = await gate.newAgent();
  const entries = blocksOf('mcp.md').map(({ code }) => JSON.parse(code.replace('AGENT_TOKEN', token)));
  expect(entries).toHaveLength(2);
  for (const { url, headers, env, ...launch } of entries.map(({ mcpServers }) => mcpServers.countersign)) {
    const client = new Client({ name: 'test', version: '1' });
    onTestFinished(() => client.close());
    await client.connect(
      url
        ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
        : new StdioClientTransport({ ...launch, cwd, env: { ...env, PATH } }),
    );
    expect((await client.callTool({ name: 'git_status' })).structuredContent).toMatchObject({ branch: 'main' });
  }
});
