import { listPaths } from '../../git/paths';
import { SUBMODULE_MODE } from '../../git/tree-changes';
import type { FileChange, Warning } from '../plan';
import { notes } from './wording';

/** What is seldom meant to be staged or committed, though it harms nothing. */
export function contentNotes(files: FileChange[]): Warning[] {
  const named = (test: (file: FileChange) => boolean) => listPaths(files.filter(test).map(({ path }) => path));
  const marked = named(({ patch = '' }) => /^\+<{7} /m.test(patch) && /^\+>{7} /m.test(patch));
  const nested = named(({ status, newMode }) => status === 'added' && newMode === SUBMODULE_MODE);
  return [
    ...notes('conflict-markers', marked && `Conflict markers are left in ${marked}.`),
    ...notes('nested-repository', nested && `Only a commit id is recorded for ${nested}, a repository of its own.`),
  ];
}
