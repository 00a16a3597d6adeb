import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { CLIENTS } from './connect/clients';
import { editedContent } from './connect/settings-file';
import { sharedGate } from './testing/gate';

const gate = sharedGate();
const { box } = gate.product;

/** A home folder of its own, holding these files. */
function newHome(files: Record<string, string | Buffer> = {}) {
  const home = fs.mkdtempSync(path.join(box.root, "it's home "));
  const at = (name: string) => path.join(home, name);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }
  return {
    home,
    at,
    read: (name: string) => fs.readFileSync(at(name), 'utf8'),
    connect: (args: string[], env = {}) =>
      gate.product.run(['connect', ...args], { env: { HOME: home, COUNTERSIGN_URL: gate.product.url(), ...env } }),
  };
}

/** Starts the entry as a client would, and asks it for the last commit. */
async function lastCommitThrough({ command, args, env }: any, cwd: string) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env, cwd }));
  onTestFinished(() => client.close());
  return ((await client.callTool({ name: 'git_log' })) as any).structuredContent.commits[0].message;
}

const agentNames = async () => (await gate.admin().trpc.agents.list.query()).items.map(({ name }) => name);

test('claude-code gets a working server and hook, once, beside what was there', async () => {
  const ownHook = { matcher: 'Edit', hooks: [{ type: 'command', command: 'lint' }] };
  const { read, connect } = newHome({
    '.claude.json': JSON.stringify({ theme: 'dark', mcpServers: { other: { command: 'x' } } }),
    '.claude/settings.json': JSON.stringify({ model: 'm', hooks: { PreToolUse: [ownHook] } }, null, 2),
  });
  const everything = () =>
    ['.claude.json', '.claude/settings.json', '.local/state/countersign/tokens/claude-code'].map(read);
  expect((await connect(['claude-code'])).code).toBe(0);
  const first = everything();
  expect((await connect(['claude-code'])).stdout).toContain('Already set up');
  expect(everything()).toEqual(first);

  const [config, settings] = first.slice(0, 2).map((text) => JSON.parse(text));
  expect(config).toMatchObject({
    theme: 'dark',
    mcpServers: { other: { command: 'x' }, countersign: { type: 'stdio' } },
  });
  expect(await lastCommitThrough(config.mcpServers.countersign, box.repository('claude'))).toBe('second');
  expect(settings).toMatchObject({ model: 'm', hooks: { PreToolUse: [ownHook, { matcher: 'Bash' }] } });
  const input = JSON.stringify({ tool_input: { command: 'git push' } });
  expect(String(execSync(settings.hooks.PreToolUse[1].hooks[0].command, { input }))).toContain('"deny"');
});

test('linked settings stay linked and keep their mode, and a home that is a repository sees no token', async () => {
  const { home, at, read, connect } = newHome({ 'dotfiles/codex.toml': '# mine\nmodel = "m"\n', '.codex/log': '' });
  fs.symlinkSync('../dotfiles/codex.toml', at('.codex/config.toml'));
  fs.chmodSync(at('dotfiles/codex.toml'), 0o664);
  expect((await connect(['codex'])).code).toBe(0);
  expect(fs.lstatSync(at('.codex/config.toml')).isSymbolicLink()).toBe(true);
  expect(fs.statSync(at('dotfiles/codex.toml')).mode & 0o777).toBe(0o664);

  const entry = (parse(read('dotfiles/codex.toml')) as any).mcp_servers.countersign;
  expect(await lastCommitThrough(entry, box.repository('codex'))).toBe('second');
  expect(fs.statSync(entry.env.COUNTERSIGN_TOKEN_FILE).mode & 0o777).toBe(0o600);
  const staged = box.sh('git init -q; git add -A; git diff --cached', home);
  expect(staged).toContain('mcp_servers');
  expect(staged).not.toContain(fs.readFileSync(entry.env.COUNTERSIGN_TOKEN_FILE, 'utf8').trim());
});

test('a token from another machine is used as it is', async () => {
  const { token, repo } = await gate.newAgent();
  const { read, connect } = newHome();
  expect((await connect(['cursor'], { COUNTERSIGN_TOKEN: token })).code).toBe(0);
  const entry = JSON.parse(read('.cursor/mcp.json').replace(/\$\{workspaceFolder\}/, repo)).mcpServers.countersign;
  expect(await lastCommitThrough(entry, '/')).toBe('second');
  expect(await agentNames()).not.toContain('cursor');
});

test('--print, or one file that cannot be read, changes nothing and makes no agent', async () => {
  const { home, read, connect } = newHome({ '.claude/settings.json': '{\n"key": "secret" oops' });
  expect((await connect(['claude-code', '--name', 'unmade', '--print'])).stdout).toMatch(/mcpServers.*PreToolUse/s);
  const { code, stderr } = await connect(['claude-code', '--name', 'unmade']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('settings.json: line 2 is not valid JSON')]);
  expect(fs.readdirSync(home)).toEqual(['.claude']);
  expect(read('.claude/settings.json')).toContain('oops');
  expect(await agentNames()).not.toContain('unmade');
});

function edited(client: 'codex' | 'cursor', content: string | Buffer) {
  const [{ edit }] = CLIENTS[client]({ program: ['node', 'cs.js'], env: { A: 'b' } });
  return editedContent({ file: newHome({ settings: content }).at('settings'), edit });
}

test.each([
  ['codex', '# top\nmodel = "m" # why\nbig = 9007199254740993\n\n[mcp_servers.other]\ncommand = "x"\n'],
  ['cursor', '{\n\t// why\n\t"big": 9007199254740993,\n\t"mcpServers": {\n\t\t"other": { "command": "x" },\n\t}\n}\n'],
] as const)('%s settings keep their comments, numbers, line ends and byte-order mark', (client, text) => {
  const plain = edited(client, text)!;
  expect(plain).toMatch(/why\n.*9007199254740993.*other.*countersign/s);
  const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  expect(edited(client, windows(text))).toBe(windows(plain));
  expect(edited(client, windows(plain))).toBeUndefined();
});

test("an earlier Codex entry is brought up to date, and keeps the user's additions", () => {
  const text = edited(
    'codex',
    `[mcp_servers."countersign"]\nurl = "http://old"\ntool_timeout_sec = 90\n[mcp_servers.countersign.env]\nP = "q"
# about the next\n[mcp_servers.countersign-two]\ncommand = "x"`,
  )!;
  expect(text).toContain('# about the next\n[mcp_servers.countersign-two]');
  expect(parse(text).mcp_servers).toEqual({
    countersign: { command: 'node', args: ['cs.js', 'mcp'], tool_timeout_sec: 90, env: { P: 'q', A: 'b' } },
    'countersign-two': { command: 'x' },
  });
});

test.each([
  ['codex', 'model = ', 'line 1 is not valid TOML'],
  ['codex', 'mcp_servers = { a = { command = "x" } }', 'cannot be added'],
  ['cursor', '[]', 'the top level is not'],
  ['cursor', '{"mcpServers": []}', 'mcpServers is not'],
  ['cursor', Buffer.from('\uFEFF{}', 'utf16le'), 'not UTF-8'],
] as const)('%s settings that cannot be edited are refused with the cause (%#)', (client, content, cause) => {
  expect(() => edited(client, content)).toThrow(cause);
});
