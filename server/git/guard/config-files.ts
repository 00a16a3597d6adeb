import { LRUCache } from 'lru-cache';
import { ToolError } from '../../errors';
import { sha256 } from '../../json';
import { type ConfigEntry, GitConfig, parseEntry } from '../config';
import { readWhole } from '../files';
import { splitNul } from '../paths';
import type { Git } from '../runner';
import { judge, type Verdict } from './config-keys';

export interface ParsedFile {
  config: GitConfig;
  /** Those that are not dropped, in order. */
  entries: (ConfigEntry & { verdict: Verdict })[];
}

export const EMPTY: ParsedFile = { config: new GitConfig([]), entries: [] };

/** By content, so that the verdict is on the very bytes that were read. */
const parsed = new LRUCache<string, Promise<ParsedFile>>({ max: 1000, maxSize: 32 * 1024 * 1024 });

/** Has git parse a config file, once for each content. */
export async function parseConfigFile(git: Git, file: string): Promise<ParsedFile> {
  const input = readWhole(file)?.bytes;
  if (!input?.length) return EMPTY;
  const hash = sha256(input);
  const parsing = parsed.get(hash) ?? parseWithGit(git, file, input);
  parsed.set(hash, parsing, { size: input.length });
  return parsing.catch((error) => {
    parsed.delete(hash);
    throw error;
  });
}

async function parseWithGit(git: Git, file: string, input: Buffer): Promise<ParsedFile> {
  const listed = await git(['config', '--file', '-', '--list', '--no-includes', '-z'], {
    input,
    okExitCodes: [128],
  });
  if (listed.exitCode !== 0) {
    throw new ToolError(
      'git-error',
      listed.stderr.trim().replace('standard input', () => file),
    );
  }
  const all = splitNul(listed.bytes).map(parseEntry);
  const judged = all.map((entry) => ({ ...entry, verdict: judge(entry) }));
  return { config: new GitConfig(all), entries: judged.filter(({ verdict }) => verdict !== 'drop') };
}
