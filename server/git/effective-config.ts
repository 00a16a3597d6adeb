import path from 'node:path';
import { type ConfigEntry, GitConfig, parseEntry } from './config';
import type { Environment } from './environment';
import { readLine, stampOf } from './files';
import { splitNul } from './paths';
import type { Git } from './runner';

interface Reading {
  config: GitConfig;
  /** Every file that went into it or would if it existed, with its stamp. */
  sources: Map<string, string>;
  /** Set if the result depends on the current branch. */
  head?: string;
}

function userFiles(env: Environment): string[] {
  const xdg = env.XDG_CONFIG_HOME || `${env.HOME}/.config`;
  const global = env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : [`${env.HOME}/.gitconfig`, `${xdg}/git/config`];
  return [env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig', ...global];
}

/** All the settings that git sees in one place, read again only when a file behind them changes. */
export class EffectiveConfig {
  private reading?: Reading;
  private pending?: Promise<Reading>;

  constructor(
    private readonly git: Git,
    private readonly env: Environment,
    private readonly headFile?: string,
  ) {}

  async get(): Promise<GitConfig> {
    if (this.reading && this.isCurrent(this.reading)) return this.reading.config;
    this.pending ??= this.read().finally(() => {
      this.pending = undefined;
    });
    this.reading = await this.pending;
    return this.reading.config;
  }

  private isCurrent({ sources, head }: Reading): boolean {
    for (const [file, stamp] of sources) if (stampOf(file) !== stamp) return false;
    return head === undefined || head === this.head();
  }

  private head(): string | undefined {
    return this.headFile && readLine(this.headFile);
  }

  private async read(): Promise<Reading> {
    const sources = new Map(userFiles(this.env).map((file) => [file, stampOf(file)]));
    const watch = (file: string) => sources.has(file) || sources.set(file, stampOf(file));
    const head = this.head();
    const fields = splitNul(
      (await this.git(['config', '--list', '--show-origin', '-z'], { withoutOverrides: true })).bytes,
    );
    const entries: ConfigEntry[] = [];
    for (let index = 0; index < fields.length; index += 2) {
      const file = fields[index]?.match(/^file:(.*)$/s)?.[1];
      const entry = parseEntry(fields[index + 1] ?? '');
      entries.push(entry);
      if (!file) continue;
      watch(file);
      if (/^include(if\..*)?\.path$/s.test(entry.key) && entry.value) {
        watch(
          path.resolve(
            path.dirname(file),
            entry.value.replace(/^~(?=\/)/, () => this.env.HOME ?? ''),
          ),
        );
      }
    }
    const followsBranch = entries.some(({ key }) => key.startsWith('includeif.onbranch:'));
    return { config: new GitConfig(entries), sources, head: followsBranch ? head : undefined };
  }
}
