import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readdirSync, readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { StorageSettings } from '../../settings';
import { type Finding, ok, warn } from './finding';
import { hasDatabase } from './install';

const CREDENTIAL_VARIABLES = [
  ...['SSH_AUTH_SOCK', 'GIT_SSH_COMMAND', 'GIT_SSH', 'GIT_ASKPASS'],
  ...['GH_TOKEN', 'GITHUB_TOKEN', 'GITLAB_TOKEN'],
];
const CREDENTIAL_FILES = ['.git-credentials', '.config/git/credentials', '.netrc', '.config/gh/hosts.yml'];
const CREDENTIAL_KEYS = '^(credential\\.(.*\\.)?helper|http\\.(.*\\.)?extraheader|core\\.sshcommand)$';
const TCP_LISTEN = '0A';

function isReadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Names only, never values. */
function pushCredentials(): string[] {
  const inHome = (name: string) => path.join(os.homedir(), name);
  const sshFiles = isReadable(inHome('.ssh')) ? readdirSync(inHome('.ssh')) : [];
  const keys = sshFiles.filter((name) => /^id_[^.]*$|\.pem$/.test(name) || sshFiles.includes(`${name}.pub`));
  const files = [...CREDENTIAL_FILES, ...keys.map((name) => `.ssh/${name}`)].filter((name) => isReadable(inHome(name)));
  const config = spawnSync('git', ['config', '--name-only', '--get-regexp', CREDENTIAL_KEYS], { encoding: 'utf8' });
  const settings = (config.stdout ?? '').split('\n').filter(Boolean);
  return [
    ...CREDENTIAL_VARIABLES.filter((name) => process.env[name]),
    ...files.map((name) => `~/${name}`),
    ...new Set(settings.map((key) => `git's ${key.replace(/\..*\./, '.')}`)),
  ];
}

/** Linux lists the owner of each listening socket. Root counts as every user. */
function controlsServerAt(url: string): boolean {
  const { hostname, port } = new URL(url);
  if (!['127.0.0.1', 'localhost', '[::1]'].includes(hostname)) return false;
  const uid = process.getuid?.();
  return ['/proc/net/tcp', '/proc/net/tcp6']
    .filter((table) => existsSync(table))
    .flatMap((table) => readFileSync(table, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local = '', , state]) => state === TCP_LISTEN && Number(`0x${local.split(':')[1]}`) === Number(port))
    .some((columns) => uid === 0 || Number(columns[7]) === uid);
}

/** Judges an agent that runs where this command does: as this OS user, with this environment. */
export function checkEnforcement(settings: StorageSettings, url: string, isServerUp: boolean): Finding[] {
  const credentials = pushCredentials();
  const gaps = [
    (hasDatabase(settings) || controlsServerAt(url)) &&
      warn(
        "advisory: an agent that runs as this user can reach the server's data, and so approve its own calls",
        'Run the server under an OS user of its own, or agents in containers (docs/guides/team.md). Then run this command as the agent.',
      ),
    credentials.length > 0 &&
      warn(
        `advisory: an agent that runs as this user can push without the gate, using ${credentials.join(', ')}`,
        "Keep push credentials with the server's OS user alone.",
      ),
  ].filter((gap) => gap !== false);
  if (gaps.length > 0) return gaps;
  if (!isServerUp) return [warn('cannot tell enforced from advisory while the server is down', 'Start it first.')];
  return [ok("enforced for pushes: found neither push credentials nor the server's data within this user's reach")];
}
