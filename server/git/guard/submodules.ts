import type { ConfigEntry } from '../config';
import { realPath } from '../files';
import { repoPath } from '../paths';
import { type Layout, layoutAt } from './layout';

/** The submodules that `.gitmodules` names and that are checked out. */
export const submodulesOf = (layout: Layout, gitmodules: ConfigEntry[]): Layout[] =>
  gitmodules.flatMap(({ key, value }) => {
    const relative = /^submodule\..+\.path$/s.test(key) && value ? repoPath(layout, value) : undefined;
    if (!relative || relative === '.') return [];
    const top = `${layout.top}/${relative}`;
    // Git takes no path through a link for a submodule.
    return (realPath(top) === top && layoutAt(top)) || [];
  });
