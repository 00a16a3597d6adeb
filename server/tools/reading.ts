import { z } from 'zod';
import { ToolError } from '../errors';
import { lstat } from '../git/files';
import { diskPath, repoPath } from '../git/paths';
import type { Repository } from '../git/repository';
import { resolveRange } from '../git/revisions';
import type { Draft } from './tool';

/** Room for the field names and flags around what is cut. */
const ENVELOPE_BYTES = 256;

export const truncatedField = { truncated: z.boolean().optional().describe('There is more than was returned') };

export const commitSchema = z.object({
  hash: z.string(),
  message: z.string().describe('The subject line'),
  author: z.string(),
  date: z.string().describe('ISO 8601'),
});

/** The fields of `commitSchema`, in its order. */
export const COMMIT_FORMAT = '%H%x00%s%x00%an%x00%aI';

export const toCommit = ([hash = '', message = '', author = '', date = '']: string[]) => ({
  hash,
  message,
  author,
  date,
});

/** A patch that `git apply` takes, whatever the server user's settings. */
export const PATCH_FLAGS = ['--patch', '--no-color', '--src-prefix=a/', '--dst-prefix=b/'];

/** A read changes nothing, so its plan has no effects. */
export const readDraft = <Result>(
  summary: string,
  command: string,
  run: () => Promise<Result>,
): Draft<object, Result> => ({
  facts: { command },
  describe: () => ({ summary, command, effects: [], warnings: [], undoable: false }),
  run,
});

export function requirePath(repo: Repository, text: string): string {
  const path = repoPath(repo, text);
  if (path) return path;
  throw new ToolError('git-error', `${text} is not in the working tree. Give a path relative to its top level.`);
}

/** The end of a command that is limited to a path. It is a glob only if it has a wildcard and names no file. */
export function pathFilter(repo: Repository, text: string | undefined): { args: string[]; pathspecMagic: boolean } {
  if (text === undefined) return { args: ['--'], pathspecMagic: false };
  const path = requirePath(repo, text);
  // After `./`, a leading colon is no magic.
  return { args: ['--', `./${path}`], pathspecMagic: /[*?]/.test(path) && !lstat(diskPath(repo, path)) };
}

export async function requireRange(repo: Repository, text: string): Promise<string> {
  const range = await resolveRange(repo, text);
  if (range) return range;
  throw new ToolError('git-error', `${text} is not a branch, tag, commit or range (a..b) in this repository.`);
}

const jsonSize = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** Shares out the bytes that one result may take as JSON. */
export class ResultBudget {
  private left: number;
  private cut: boolean;

  constructor(maxBytes: number, alreadyCut: boolean) {
    this.left = Math.max(0, maxBytes - ENVELOPE_BYTES);
    this.cut = alreadyCut;
  }

  /** Spread it last, after all that is taken. */
  get mark(): { truncated?: true } {
    return this.cut ? { truncated: true } : {};
  }

  list<Item>(items: Item[]): Item[] {
    for (const [index, item] of items.entries()) {
      const size = jsonSize(item) + 1;
      if (size > this.left) {
        this.cut = true;
        return items.slice(0, index);
      }
      this.left -= size;
    }
    return items;
  }

  /** Keeps a multiple of four characters, so that base64 stays whole. */
  text(whole: string): string {
    let text = whole;
    let size = jsonSize(text);
    while (text && size > this.left) {
      this.cut = true;
      text = text.slice(0, Math.floor((text.length * this.left) / size) & ~3).replace(/[\ud800-\udbff]$/, '');
      size = jsonSize(text);
    }
    this.left = Math.max(0, this.left - size);
    return text;
  }
}
