import { createHash } from 'node:crypto';
import { paced } from '../../git/pace';
import type { IndexFile } from '../../git/staging/index-file';
import { readIndex } from '../../git/staging/read-index';
import { sha256 } from '../../json';
import type { ToolContext } from '../tool';

/** Stands for a long list among the facts. The order of its items counts. */
export const fingerprint = (list: unknown[]): string => sha256(JSON.stringify(list));

export async function entriesPrint(index: IndexFile, paths: string[]): Promise<string> {
  const hash = createHash('sha256');
  await paced(paths, (path) => hash.update(JSON.stringify([path, index.entries(path)])));
  return hash.digest('hex');
}

/** Whether the entries that a call set out to change now hold what it planned. The paths come from its undo data. */
export async function indexMatches(context: ToolContext, paths: string[] | undefined, print: string): Promise<boolean> {
  return paths !== undefined && (await entriesPrint((await readIndex(context)).entries, paths)) === print;
}
