import { ToolError } from '../errors';
import { splitNul } from './paths';
import type { Repository } from './repository';
import { GitFailure } from './runner';
import type { IndexEntry } from './staging/index-file';

export interface MergeOutcome {
  /** With conflict markers, where there are conflicts. */
  tree: string;
  isClean: boolean;
  /** Each path in conflict, with its sides as the index holds them. */
  conflicts: Map<string, IndexEntry[]>;
}

/** Merges two commits without touching the index or a file. It writes objects, so give it a scratch's `repo`. */
export async function predictMerge(repo: Repository, ours: string, theirs: string): Promise<MergeOutcome> {
  const result = await repo.git(['merge-tree', '--write-tree', '--no-messages', '-z', ours, theirs], {
    okExitCodes: 'any',
  });
  const [tree, ...sides] = splitNul(result.bytes);
  if (!tree || result.exitCode > 1) {
    const failure = new GitFailure('merge-tree', result);
    const advice = 'This partial clone may lack the content to merge: git_checkout each side once to fetch it.';
    throw repo.isPartial ? new ToolError('git-error', `${advice} ${failure.message}`) : failure;
  }
  const conflicts: MergeOutcome['conflicts'] = new Map();
  for (const side of sides.filter(Boolean)) {
    const [mode = '', id = '', stage] = side.split(/[ \t]/, 3);
    const path = side.slice(side.indexOf('\t') + 1);
    conflicts.set(path, [...(conflicts.get(path) ?? []), { mode, id, stage: Number(stage), flags: [] }]);
  }
  return { tree, isClean: result.exitCode === 0, conflicts };
}

/** Undefined if they share no history. */
export async function mergeBase(repo: Repository, a: string, b: string): Promise<string | undefined> {
  return (await repo.git(['merge-base', a, b], { okExitCodes: [1] })).stdout.trim() || undefined;
}
