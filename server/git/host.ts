import { LRUCache } from 'lru-cache';
import type { Limits } from '../limits';
import type { GitConfig } from './config';
import { EffectiveConfig } from './effective-config';
import { baseEnvironment, type ConfigPair } from './environment';
import { stampOf, stat } from './files';
import { type CheckedConfig, ConfigGuard, type TrustedConfig } from './guard/config-guard';
import { checkLayout, type Layout } from './guard/layout';
import { checkAllRefPaths, checkLfsStores } from './guard/links';
import { PrivateFolder } from './guard/private-folder';
import { Helper } from './helper/client';
import { promisorsOf } from './remotes/configured';
import type { ObjectInfo, Repository } from './repository';
import { RunFolder } from './run-folder';
import { type Git, GitFailure, type Place, Runner, type Stage } from './runner';
import type { Workspace } from './workspace';

const MAX_CACHED_REPOSITORIES = 128;
const EMPTY_TREE_SHA1 = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const EMPTY_TREE_SHA256 = '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321';
const DIFFING = new Set(['diff', 'diff-files', 'diff-index', 'diff-tree', 'log', 'show']);

export interface HostOptions {
  dataDir: string;
  limits: Limits;
  env: NodeJS.ProcessEnv;
  trustedConfig: TrustedConfig;
}

/** Shared with the caller, who moves it on when the call is approved. */
export interface Progression {
  stage: Stage;
}

/** What is kept for a repository for as long as its checked config stays the same. */
interface Prepared {
  hash: string;
  folder: PrivateFolder;
  place: Place;
  config: EffectiveConfig;
}

/** Flags, since neither diff drivers nor a `.gitmodules` can be overridden by config. */
function withSafeFlags([verb = '', ...rest]: string[]): string[] {
  if (verb === 'status') return [verb, '--ignore-submodules=dirty', ...rest];
  return DIFFING.has(verb)
    ? [verb, '--ignore-submodules=dirty', '--no-ext-diff', '--no-textconv', ...rest]
    : [verb, ...rest];
}

const listsRefs = ([verb, ...rest]: string[]) =>
  verb === 'for-each-ref' || (verb === 'rev-list' && rest.some((arg) => /^--(all$|glob=)/.test(arg)));

const readsLfsFiles = ([verb = '', ...rest]: string[]) =>
  ['switch', 'merge', 'checkout-index', 'lfs'].includes(verb) || (verb === 'read-tree' && rest.includes('-u'));

/** `core.hooksPath` does not reach the hooks that newer git takes from config. */
const hooksOff = (config: GitConfig) =>
  config.subsections('hook').map((name): ConfigPair => [`hook.${name}.enabled`, 'false']);

function parseObjectInfo(line: string): ObjectInfo | undefined {
  const [, id, type, size] = /^([0-9a-f]+) (commit|tree|blob|tag) (\d+)$/.exec(line) ?? [];
  return id ? { id, type: type as ObjectInfo['type'], size: Number(size) } : undefined;
}

/** Owns this server's git processes and private folders, and opens repositories through the guards. */
export class GitHost {
  readonly folder: RunFolder;
  readonly userConfig: EffectiveConfig;
  private readonly helper: Helper;
  private readonly runner: Runner;
  private readonly guard: ConfigGuard;
  private readonly nowhere: Place;
  private readonly prepared = new LRUCache<string, Prepared>({
    max: MAX_CACHED_REPOSITORIES,
    dispose: ({ folder }) => folder.retire(),
  });
  private foldersMade = 0;

  constructor({ dataDir, limits, env, trustedConfig }: HostOptions) {
    this.folder = new RunFolder(dataDir, limits.localTimeoutSeconds * 1000);
    this.helper = new Helper(this.folder.notesDir, () => this.folder.settleOrphans());
    this.runner = new Runner(this.helper, baseEnvironment(env), limits);
    // The ceiling keeps git from finding a repository above the data folder, such as one for the home folder.
    this.nowhere = { cwd: this.folder.notesDir, env: { GIT_CEILING_DIRECTORIES: this.folder.path }, overrides: [] };
    const git: Git = (args, options) => this.runner.run(this.nowhere, 'plan', args, options);
    this.guard = new ConfigGuard(git, trustedConfig, env.HOME);
    this.userConfig = new EffectiveConfig(git, this.runner.env);
  }

  /** Git outside any repository. */
  withoutRepository(progression: Progression): Git {
    return async (args, options) => {
      const place = { ...this.nowhere, overrides: hooksOff(await this.userConfig.get()) };
      return this.runner.run(place, progression.stage, args, options);
    };
  }

  async open(layout: Layout, workspace: Workspace, progression: Progression): Promise<Repository> {
    checkLayout(layout, workspace);
    const checked = await this.guard.check(layout, workspace);
    const { folder, place: plain, config: effective } = this.prepare(layout, checked);
    const config = await effective.get();
    const { commonDir } = layout;
    const lfsStorage: ConfigPair[] = config.get('lfs.storage') ? [] : [['lfs.storage', `${commonDir}/lfs`]];
    const place = { ...plain, overrides: [...lfsStorage, ...hooksOff(config)] };
    const emptyTree = config.get('extensions.objectFormat') === 'sha256' ? EMPTY_TREE_SHA256 : EMPTY_TREE_SHA1;
    return {
      ...layout,
      config,
      mainIsBare: checked.mainIsBare,
      isPartial: promisorsOf(config).length > 0,
      emptyTree,
      zeroId: '0'.repeat(emptyTree.length),
      git: async (args, options) => {
        if (options?.network || listsRefs(args)) checkAllRefPaths(layout);
        if (readsLfsFiles(args)) checkLfsStores(layout);
        return folder.use(() => this.runner.run(place, progression.stage, withSafeFlags(args), options));
      },
      lookUp: async (names) => {
        if (names.length === 0) return [];
        // A running git remembers packs, alternates and where history is cut, so a change to those starts another.
        const stamps = ['objects/pack', 'objects/info/alternates', 'shallow'].map((name) =>
          stampOf(`${commonDir}/${name}`),
        );
        const session = [folder.path, stat(layout.top)?.ino, ...stamps].join();
        const lines = names.map((name) => (/[\0\r\n]/.test(name) ? '' : name));
        return (await folder.use(() => this.runner.lookUp(place, progression.stage, session, lines))).map(
          parseObjectInfo,
        );
      },
      editConfig: async (args) => {
        const edit = ['config', '--file', `${commonDir}/config`, ...args];
        const result = await this.runner.run(this.nowhere, progression.stage, edit, { okExitCodes: 'any' });
        const wasAbsent = result.stderr === '' ? result.exitCode === 5 : /no such section/i.test(result.stderr);
        if (result.exitCode !== 0 && !wasAbsent) throw new GitFailure('config', result);
      },
    };
  }

  async close(): Promise<void> {
    await this.helper.close();
    await this.folder.remove();
  }

  private prepare(layout: Layout, checked: CheckedConfig): Prepared {
    const { top, gitDir, commonDir } = layout;
    const key = [top, gitDir, commonDir].join('\0');
    const known = this.prepared.get(key);
    if (known?.hash === checked.hash) return known;
    const folder = new PrivateFolder(`${this.folder.path}/repository-${this.foldersMade++}`, layout, checked);
    const env = {
      GIT_DIR: gitDir,
      GIT_WORK_TREE: top,
      GIT_OBJECT_DIRECTORY: `${commonDir}/objects`,
      GIT_COMMON_DIR: folder.path,
    };
    const place = { cwd: top, env, overrides: [] };
    const git: Git = (args, options) => folder.use(() => this.runner.run(place, 'plan', args, options));
    const prepared = {
      hash: checked.hash,
      folder,
      place,
      config: new EffectiveConfig(git, this.runner.env, `${gitDir}/HEAD`),
    };
    this.prepared.set(key, prepared);
    return prepared;
  }
}
