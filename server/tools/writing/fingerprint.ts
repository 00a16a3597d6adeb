import type { IndexFile } from '../../git/staging/index-file';
import { readIndex } from '../../git/staging/read-index';
import { sha256 } from '../../json';
import type { ToolContext } from '../tool';

/** Stands for a long list among the facts. The order of its items counts. */
export const fingerprint = (list: unknown[]): string => sha256(JSON.stringify(list));

export const entriesPrint = (index: IndexFile, paths: string[]): string =>
  fingerprint(paths.map((path) => [path, index.entries(path)]));

/** Whether the entries that a call set out to change now hold what it planned. The paths come from its undo data. */
export async function indexMatches(context: ToolContext, paths: string[] | undefined, print: string): Promise<boolean> {
  return paths !== undefined && entriesPrint((await readIndex(context)).entries, paths) === print;
}
