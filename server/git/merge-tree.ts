import { splitNul } from './paths';
import type { Repository } from './repository';
import { GitFailure } from './runner';

export interface MergeOutcome {
  /** With conflict markers, where there are conflicts. */
  tree: string;
  isClean: boolean;
  conflicts: string[];
}

/** Merges two commits without touching the index or a file. It writes objects, so give it a scratch's `repo`. */
export async function predictMerge(repo: Repository, ours: string, theirs: string): Promise<MergeOutcome> {
  const result = await repo.git(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs], {
    okExitCodes: [1],
  });
  const [tree, ...conflicts] = splitNul(result.bytes);
  if (!tree) throw new GitFailure('merge-tree', result);
  return { tree, isClean: result.exitCode === 0, conflicts: conflicts.filter(Boolean) };
}

/** Undefined if they share no history. */
export async function mergeBase(repo: Repository, a: string, b: string): Promise<string | undefined> {
  return (await repo.git(['merge-base', a, b], { okExitCodes: [1] })).stdout.trim() || undefined;
}
