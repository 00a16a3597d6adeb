import { count } from '../../count';
import { ToolError } from '../../errors';
import { type Obstacles, refuseObstacles } from '../../git/obstacles';
import { operationInProgress } from '../../git/operation';
import { listPaths } from '../../git/paths';
import type { Repository } from '../../git/repository';
import type { Changes } from '../evidence/changes';
import type { Warning } from '../plan';
import { listAlso } from './version-diff';
import { notes } from './wording';

export function refuseDuringOperation(repo: Repository, ...allowed: string[]): void {
  const operation = operationInProgress(repo);
  if (!operation || operation === 'bisect' || allowed.includes(operation)) return;
  const advice =
    operation === 'merge'
      ? 'Conclude it with git_commit, or abandon it with a hard git_reset to HEAD.'
      : 'Finish it first.';
  throw new ToolError('git-error', `A ${operation} is in progress. ${advice}`);
}

/** A merge has no error code of their own for work that is in the way. */
export function refuseWorkInTheWay(obstacles: Pick<Obstacles, 'edited' | 'untracked'>): void {
  try {
    refuseObstacles(obstacles);
  } catch (error) {
    throw error instanceof ToolError ? new ToolError('git-error', error.message) : error;
  }
}

export const conflictError = (conflicts: string[], advice: string): ToolError =>
  new ToolError('merge-conflict', `Conflicts in ${listPaths(conflicts) || 'the layout of folders'}. ${advice}`, {
    conflicts,
  });

export const conflictNotes = (conflicts: string[]): Warning[] =>
  notes(
    'conflicts',
    conflicts.length > 0 && `Will stop with conflicts in ${count(conflicts.length, 'file')}: ${listPaths(conflicts)}.`,
  );

/** Puts conflicts first. Those that leave a file as it is have no diff, and are added. */
export function withConflicts(
  changes: Changes,
  conflicts: string[],
  changedFiles: { path: string }[],
): Changes['section'] {
  const [conflicted, changed] = [new Set(conflicts), new Set(changedFiles.map(({ path }) => path))];
  const unchanged = conflicts.filter((path) => !changed.has(path));
  const section = listAlso(
    changes,
    unchanged.map((path) => ({ path, status: 'conflicted' })),
  );
  const first = section.files
    .filter(({ path }) => conflicted.has(path))
    .map((file) => ({ ...file, status: 'conflicted' as const }));
  return { ...section, files: [...first, ...section.files.filter(({ path }) => !conflicted.has(path))] };
}
