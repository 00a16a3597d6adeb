import path from 'node:path';
import { ToolError } from '../../errors';
import { absoluteFrom, lstat, readLine, realPath, stat } from '../files';
import type { Workspace } from '../workspace';
import { type GitFolders, placesReached, reachOf } from './links';

/** Real paths. In a linked worktree `gitDir` is its own folder, and `commonDir` the main repository's. */
export interface Layout extends GitFolders {
  top: string;
}

/** The layout of the repository whose top level is `top`, if there is one. */
export function layoutAt(top: string): Layout | undefined {
  const dotGit = path.join(top, '.git');
  const stats = stat(dotGit);
  const target = stats?.isFile() ? readLine(dotGit)?.match(/^gitdir: ([^\0]+)$/)?.[1] : stats && dotGit;
  if (!target) return undefined;
  const gitDir = realPath(absoluteFrom(top, target));
  const common = readLine(path.join(gitDir, 'commondir'));
  const commonDir = common ? realPath(absoluteFrom(gitDir, common)) : gitDir;
  const isWhole = lstat(`${gitDir}/HEAD`) && stat(`${commonDir}/objects`) && stat(`${commonDir}/refs`);
  return isWhole ? { top, gitDir, commonDir } : undefined;
}

/** Finds the repository that holds `folder`, a real path in the workspace, as git would: by going up. */
export function findLayout(folder: string, workspace: Workspace): Layout {
  const shown = workspace.toAgent(folder);
  const notOne = (why: string) => new ToolError('not-a-repository', `${shown} ${why}`);
  if (!stat(folder)?.isDirectory()) throw notOne('is not a folder. Give `repo` as a folder of a git working tree.');
  for (let top = folder; ; top = path.dirname(top)) {
    const layout = layoutAt(top);
    if (layout) {
      workspace.confine(top, `The top level of the repository at ${shown}`);
      return layout;
    }
    if (lstat(path.join(top, '.git'))) throw notOne('has a .git that does not lead to a whole repository.');
    if (top === path.dirname(top) || (stat(`${top}/HEAD`) && stat(`${top}/objects`) && stat(`${top}/refs`))) {
      throw notOne('is not in a git working tree. Give `repo` as a folder of one, or clone one with git_clone.');
    }
  }
}

/** The file itself, or if it is a link its target, which must lie in the workspace. */
export function confineLink(file: string, workspace: Workspace): string {
  if (!lstat(file)?.isSymbolicLink()) return file;
  const { real, subject } = reachOf(file);
  return workspace.confine(real, subject);
}

/** Throws `outside-workspace` unless all that git would read and write as this repository lies in the workspace. */
export function checkLayout(layout: Layout, workspace: Workspace): void {
  const { top, gitDir, commonDir } = layout;
  workspace.confineTree(top);
  for (const folder of [gitDir, commonDir]) workspace.confine(folder, `The git folder of ${workspace.toAgent(top)}`);
  for (const { real, subject } of placesReached(layout)) workspace.confine(real, subject);
  for (const name of ['.gitmodules', '.lfsconfig']) confineLink(`${top}/${name}`, workspace);
}
