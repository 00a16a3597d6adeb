import path from 'node:path';

export type Environment = Record<string, string>;
export type ConfigPair = [key: string, value: string];

/** Git's own variables that carry the server user's credentials, identity and trusted config. */
const KEPT_GIT_VARIABLE =
  /^GIT_(SSH|SSH_COMMAND|SSH_VARIANT|ASKPASS|EXEC_PATH|PROXY_\w+|SSL_\w+|HTTP_\w+|LFS_\w+|(AUTHOR|COMMITTER)_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/;

/** Anything else passes, since a credential helper may read any variable at all. */
const DROPPED_VARIABLE = /^(GIT_.*|COUNTERSIGN_.*|DATABASE_URL|EDITOR|VISUAL|PAGER|PREFIX|LANGUAGE|GPG_TTY|npm_.*)$/i;

const FIXED: Environment = {
  LC_ALL: 'C',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GIT_EDITOR: ':',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_GRAFT_FILE: '/dev/null',
};

/** Every command starts from this. Having no protocol stops a lazy fetch in the releases that predate the first. */
export const OFFLINE: Environment = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

export const ONLINE: Environment = { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' };

export const BEFORE_APPROVAL: Environment = { ...OFFLINE, GIT_OPTIONAL_LOCKS: '0', GIT_LFS_SKIP_SMUDGE: '1' };

export const OVERRIDES: ConfigPair[] = Object.entries({
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'safe.bareRepository': 'explicit',
  'color.ui': 'false',
  'log.showSignature': 'false',
  'i18n.logOutputEncoding': 'UTF-8',
  'rerere.enabled': 'false',
  'advice.graftFileDeprecated': 'false',
  // Git LFS has no offline mode. With this server it still uses the files that it has stored.
  'lfs.url': 'file:///dev/null/no-lfs-server-in-the-plan',
  // Git in a submodule would run on that submodule's own config.
  'submodule.recurse': 'false',
  'fetch.recurseSubmodules': 'false',
  'push.recurseSubmodules': 'no',
  'status.submoduleSummary': 'false',
  'diff.submodule': 'short',
  'diff.ignoreSubmodules': 'dirty',
});

export function baseEnvironment(inherited: NodeJS.ProcessEnv): Environment {
  const kept = Object.entries(inherited).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined && (KEPT_GIT_VARIABLE.test(entry[0]) || !DROPPED_VARIABLE.test(entry[0])),
  );
  // Git runs in the working tree, where a relative entry would find the agent's programs.
  const searched = (inherited.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return {
    // With a display and no terminal, ssh would open a dialog and wait.
    SSH_ASKPASS_REQUIRE: 'never',
    ...Object.fromEntries(kept),
    ...FIXED,
    PATH: searched.join(path.delimiter) || '/usr/bin:/bin',
  };
}

/** Like `-c` for each pair, but a key may hold `=` and no value shows in the process list. */
export function addConfig(env: Environment, pairs: ConfigPair[]): void {
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of pairs) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  env.GIT_CONFIG_COUNT = String(count);
}
