import { ToolError } from '../../errors';
import type { ConfigEntry } from '../config';
import { lstat, realPath } from '../files';
import { diskPath, repoPath } from '../paths';
import { type Layout, layoutAt } from './layout';
import { checkAllRefPaths, refuseLink } from './links';

/** The submodules that `.gitmodules` names and that are checked out. */
export const submodulesOf = (layout: Layout, gitmodules: ConfigEntry[]): Layout[] =>
  gitmodules.flatMap(({ key, value }) => {
    const relative = /^submodule\..+\.path$/s.test(key) && value ? repoPath(layout, value) : undefined;
    if (!relative || relative === '.') return [];
    const top = `${layout.top}/${relative}`;
    // Git takes no path through a link for a submodule.
    return (realPath(top) === top && layoutAt(top)) || [];
  });

/** Git takes a nested repository's commit from its refs, and through a link would take the start of any file for one. */
export function checkNestedRefs(outer: Layout, folder: string): void {
  if (!lstat(diskPath(outer, `${folder}/.git`))) return;
  const nested = layoutAt(`${outer.top}/${folder}`);
  if (!nested) throw new ToolError('git-error', `${folder} has a .git that does not lead to a whole repository.`);
  const files = [nested.gitDir, nested.commonDir].flatMap((home) => [`${home}/HEAD`, `${home}/refs`]);
  refuseLink(files.find((file) => lstat(file)?.isSymbolicLink()));
  checkAllRefPaths(nested);
}
