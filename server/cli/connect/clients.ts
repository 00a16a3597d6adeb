import os from 'node:os';
import path from 'node:path';
import { quote } from 'shell-quote';
import type { JsonObject } from '../../json';
import { isObject, valueAt, withValue } from './json-settings';
import type { Edit } from './settings-file';
import { withTable } from './toml-settings';

const SERVER_NAME = 'countersign';

/** How a client starts the bridge. */
export interface Launch {
  /** Node and our script, by full path: an editor's PATH is seldom the shell's. */
  program: [string, string];
  env: Record<string, string>;
  repo?: string;
  runHooks?: boolean;
}

/** Keeps what the user added to our entry, such as a time-out, and drops what belongs to an HTTP set-up. */
function serverEntry(old: unknown, { program: [command, script], env, repo, runHooks }: Launch): JsonObject {
  const { url, headers, http_headers, bearer_token_env_var, ...kept } = isObject(old) ? old : {};
  const { COUNTERSIGN_TOKEN, ...keptEnv } = isObject(kept.env) ? kept.env : {};
  const args = [script, 'mcp', ...(repo ? ['--repo', repo] : []), ...(runHooks ? ['--run-hooks'] : [])];
  return { ...kept, command, args, env: { ...keptEnv, ...env } };
}

function withJsonServer(text: string, launch: Launch): string {
  const place = ['mcpServers', SERVER_NAME];
  return withValue(text, place, { ...serverEntry(valueAt(text, place), launch), type: 'stdio' });
}

function withShellHook(text: string, { program }: Launch): string {
  const place = ['hooks', 'PreToolUse'];
  const command = quote([...program, 'hook']);
  const groups = valueAt(text, place) ?? [];
  if (!Array.isArray(groups)) throw new Error('hooks.PreToolUse is not a list');
  const isOurs = (hook: JsonObject | null) => /\bcountersign(\.cjs)?['"]? hook$/.test(String(hook?.command));
  for (const [index, group] of groups.entries()) {
    const ours = Array.isArray(group?.hooks) ? group.hooks.findIndex(isOurs) : -1;
    if (ours >= 0) return withValue(text, [...place, index, 'hooks', ours, 'command'], command);
  }
  return withValue(text, [...place, groups.length], { matcher: 'Bash', hooks: [{ type: 'command', command }] });
}

const inHome = (name: string) => path.join(os.homedir(), name);

/** The user-level settings of each client, and our part in them. */
export const CLIENTS = {
  'claude-code'(launch: Launch): Edit[] {
    const folder = process.env.CLAUDE_CONFIG_DIR;
    return [
      { file: path.join(folder || os.homedir(), '.claude.json'), edit: (text) => withJsonServer(text, launch) },
      { file: path.join(folder || inHome('.claude'), 'settings.json'), edit: (text) => withShellHook(text, launch) },
    ];
  },

  codex: (launch: Launch): Edit[] => [
    {
      file: path.join(process.env.CODEX_HOME || inHome('.codex'), 'config.toml'),
      edit: (text) => withTable(text, ['mcp_servers', SERVER_NAME], (old) => serverEntry(old, launch)),
    },
  ],

  cursor: (launch: Launch): Edit[] => [
    {
      file: inHome('.cursor/mcp.json'),
      // Cursor does not promise to start a user-level server in the project's folder.
      // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills this in
      edit: (text) => withJsonServer(text, { ...launch, repo: launch.repo ?? '${workspaceFolder}' }),
    },
  ],
};

export type ClientName = keyof typeof CLIENTS;
