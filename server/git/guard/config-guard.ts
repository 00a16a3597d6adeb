import path from 'node:path';
import { ToolError } from '../../errors';
import { sha256 } from '../../json';
import { redact } from '../../redact';
import { type ConfigEntry, formatConfig } from '../config';
import { absoluteFrom, realPath } from '../files';
import type { Git } from '../runner';
import type { Workspace } from '../workspace';
import { EMPTY, type ParsedFile, parseConfigFile } from './config-files';
import { confineLink, type Layout, layoutAt } from './layout';
import { submodulesOf } from './submodules';

const MAX_INCLUDE_DEPTH = 10;
const INCLUDE = /^include(if\..*)?\.path$/s;
const CREDENTIAL_KEY = /extraheader|cookie|passw|token|secret/i;
/** A helper that is a shell snippet often holds the password itself. */
const CREDENTIAL_VALUE = /passw(or)?d\s*=|authorization\s*:/i;

export type TrustedConfig = (repo: string) => Promise<{ key: string; valueHash: string }[]>;

/** What git is to run with: the files of a private common folder, by name, and a hash of them. */
export interface CheckedConfig {
  files: Map<string, string>;
  hash: string;
  mainIsBare: boolean;
}

interface Check {
  top: string;
  workspace: Workspace;
  isTrusted(entry: ConfigEntry): Promise<boolean>;
  /** Checked copies of included files. */
  files: Map<string, string>;
}

const valueHashOf = ({ value }: ConfigEntry) => sha256(value ?? 'true');

function unsafe(entry: ConfigEntry, file: string, repo: string): ToolError {
  const [key, text] = [redact(entry.key), entry.value ?? 'true'];
  const value = CREDENTIAL_KEY.test(key) || CREDENTIAL_VALUE.test(text) ? '[hidden]' : redact(text).slice(0, 2000);
  return new ToolError(
    'unsafe-repo',
    `${file} sets ${key}, which could start a program or change what git does. Remove it, or ask an admin to trust it for this repository in the console.`,
    { repo, key, value, valueHash: valueHashOf(entry) },
  );
}

/** Reads a repository's own config, and lets through only what is harmless or what an admin has trusted. */
export class ConfigGuard {
  constructor(
    private readonly git: Git,
    private readonly trustedConfig: TrustedConfig,
    private readonly home = '',
  ) {}

  async check(layout: Layout, workspace: Workspace): Promise<CheckedConfig> {
    let trusted: ReturnType<TrustedConfig> | undefined;
    const isTrusted = async (entry: ConfigEntry) => {
      trusted ??= this.trustedConfig(layout.top);
      return (await trusted).some(
        ({ key, valueHash }) => key === redact(entry.key) && valueHash === valueHashOf(entry),
      );
    };
    const check: Check = { top: layout.top, workspace, isTrusted, files: new Map() };
    const entries = await this.checkRepository(layout, check);
    await this.checkSubmodules(layout, { ...check, files: new Map() });
    check.files.set('config', formatConfig(entries));
    const mainIsBare = layout.gitDir !== layout.commonDir && (await this.isBare(layout.commonDir, workspace));
    return { files: check.files, hash: sha256([...check.files.values()].join('\0')), mainIsBare };
  }

  private async checkRepository(layout: Layout, check: Check): Promise<ConfigEntry[]> {
    const file = `${layout.commonDir}/config`;
    const parsed = await parseConfigFile(this.git, confineLink(file, check.workspace));
    if ((parsed.config.get('extensions.refStorage') ?? 'files') !== 'files' && layout.top === check.top) {
      throw new ToolError(
        'git-error',
        'This repository keeps its refs in the reftable format, which is not supported. Convert it with `git refs migrate --ref-format=files`.',
      );
    }
    const entries = await this.checkFile(file, parsed, layout, check);
    if (!parsed.config.getBoolean('extensions.worktreeConfig')) return entries;
    const own = `${layout.gitDir}/config.worktree`;
    return entries.concat(
      await this.checkFile(own, await parseConfigFile(this.git, confineLink(own, check.workspace)), layout, check),
    );
  }

  private async checkSubmodules(layout: Layout, check: Check, seen = new Set<string>()): Promise<void> {
    // A .gitmodules with conflict markers must not lock the repository; git is kept out of submodules in any case.
    const gitmodules = await parseConfigFile(this.git, `${layout.top}/.gitmodules`).catch(() => EMPTY);
    for (const submodule of submodulesOf(layout, gitmodules.config.entries)) {
      if (seen.has(submodule.top)) continue;
      seen.add(submodule.top);
      for (const folder of [submodule.gitDir, submodule.commonDir]) {
        check.workspace.confine(folder, `The git folder of the submodule ${submodule.top}`);
      }
      await this.checkRepository(submodule, check);
      await this.checkSubmodules(submodule, check, seen);
    }
  }

  private async checkFile(file: string, parsed: ParsedFile, layout: Layout, check: Check, depth = 0) {
    const kept: ConfigEntry[] = [];
    for (const entry of parsed.entries) {
      const { key, value } = entry;
      if (key === 'core.worktree' && this.leadsToOwnTree(value, layout)) continue;
      if ((entry.verdict === 'unsafe' || this.readsOutside(entry, layout, check)) && !(await check.isTrusted(entry))) {
        throw unsafe(entry, file, check.top);
      }
      if (!INCLUDE.test(key)) {
        kept.push(entry);
        continue;
      }
      // Trusting an include trusts its name. What the file holds is checked like the rest, and git reads a copy.
      if (depth === MAX_INCLUDE_DEPTH) throw new ToolError('unsafe-repo', `The includes in ${file} go in a circle.`);
      const included = this.pathOf(value, path.dirname(file));
      const entries = await this.checkFile(
        included,
        await parseConfigFile(this.git, included),
        layout,
        check,
        depth + 1,
      );
      const copy = `include-${check.files.size}`;
      check.files.set(copy, formatConfig(entries));
      kept.push({ key, value: copy });
    }
    return kept;
  }

  /** An ignore file in the home folder is ordinary. Any other file would leak, line by line. */
  private readsOutside({ key, value }: ConfigEntry, { top }: Layout, { workspace }: Check): boolean {
    if (key !== 'core.excludesfile' && key !== 'core.attributesfile') return false;
    const file = this.pathOf(value, top);
    return !workspace.contains(file) && !/ignore|exclude|attributes/.test(path.basename(file));
  }

  private async isBare(commonDir: string, workspace: Workspace): Promise<boolean> {
    const files = await Promise.all(
      ['config', 'config.worktree'].map((name) =>
        parseConfigFile(this.git, confineLink(`${commonDir}/${name}`, workspace)),
      ),
    );
    return files.some(({ config }) => config.getBoolean('core.bare'));
  }

  /** As every submodule's `core.worktree` does. From a linked worktree, that is the main one. */
  private leadsToOwnTree(value: string | null, { top, commonDir }: Layout): boolean {
    const target = realPath(absoluteFrom(commonDir, value ?? ''));
    return target === top || layoutAt(target)?.gitDir === commonDir;
  }

  private pathOf(value: string | null, base: string): string {
    const text = (value ?? '').replace(/^~(?=\/)/, () => this.home);
    // `~user` and `%(prefix)` lead to places that only git knows.
    return /^[~%]/.test(text) ? '/' : realPath(absoluteFrom(base, text));
  }
}
