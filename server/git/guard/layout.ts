import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { ToolError } from '../../errors';
import { absoluteFrom, listFolder, lstat, readLine, readSmallFile, realPath, stat } from '../files';
import { parentsOf } from '../paths';
import type { Workspace } from '../workspace';

/** Real paths. In a linked worktree `gitDir` is its own folder, and `commonDir` the main repository's. */
export interface Layout {
  top: string;
  gitDir: string;
  commonDir: string;
}

/** Git itself follows no longer chain. */
const MAX_ALTERNATE_DEPTH = 6;
const LINKABLE = [
  'refs/heads',
  'refs/tags',
  'refs/remotes',
  'logs/refs',
  'lfs/objects',
  'info/exclude',
  'info/attributes',
];
/** File times move in steps, so a folder changed more recently than this may change again unnoticed. */
const SETTLED_MS = 2000;

const knownLinks = new LRUCache<string, { stamp: string; names: string[] }>({ max: 1000 });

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

function linksIn(folder: string): string[] {
  const stats = stat(folder);
  const stamp = `${stats?.ino}:${stats?.ctimeMs}`;
  const known = knownLinks.get(folder);
  if (known?.stamp === stamp) return known.names;
  const names = listFolder(folder).flatMap((entry) => (entry.isSymbolicLink() ? entry.name : []));
  if (stats && Date.now() - stats.ctimeMs > SETTLED_MS) knownLinks.set(folder, { stamp, names });
  return names;
}

function confineLink(file: string, workspace: Workspace): void {
  if (lstat(file)?.isSymbolicLink()) workspace.confine(realPath(file), `The target of the link ${file}`);
}

function checkObjects(objects: string, workspace: Workspace, seen = new Set<string>(), depth = 0): void {
  for (const folder of [objects, `${objects}/pack`]) {
    for (const name of linksIn(folder)) confineLink(`${folder}/${name}`, workspace);
  }
  const lines = readSmallFile(`${objects}/info/alternates`)?.toString().split('\n') ?? [];
  for (const line of lines.filter((each) => each && !each.startsWith('#'))) {
    if (/^"|[\0\ufffd]/.test(line) || depth > MAX_ALTERNATE_DEPTH) {
      throw new ToolError('unsafe-repo', `${objects}/info/alternates cannot be checked. Use plain paths in it.`);
    }
    const alternate = realPath(absoluteFrom(objects, line));
    if (seen.has(alternate)) continue;
    seen.add(alternate);
    workspace.confine(alternate, 'An object folder that this repository borrows from (objects/info/alternates)');
    checkObjects(alternate, workspace, seen, depth + 1);
  }
}

/** Throws `outside-workspace` unless all that git would read and write as this repository lies in the workspace. */
export function checkLayout({ top, gitDir, commonDir }: Layout, workspace: Workspace): void {
  workspace.confineTree(top);
  for (const folder of new Set([gitDir, commonDir])) {
    workspace.confine(folder, `The git folder of ${workspace.toAgent(top)}`);
    // Hooks never run, and people do link them to a shared folder.
    for (const name of linksIn(folder)) if (name !== 'hooks') confineLink(`${folder}/${name}`, workspace);
  }
  for (const inner of LINKABLE) confineLink(`${commonDir}/${inner}`, workspace);
  confineLink(`${gitDir}/logs/HEAD`, workspace);
  checkObjects(`${commonDir}/objects`, workspace);
}

const linkedRef = (link: string) =>
  new ToolError('unsafe-repo', `${link} is a link, and no ref is written through one. Remove the link.`);

/** Git follows links on the way to a ref and its reflog, and would write wherever they lead. */
export function checkRefPath({ commonDir }: Layout, ref: string): void {
  const steps = [...parentsOf(ref).slice(1), ref].flatMap((step) => [step, `logs/${step}`]);
  const link = steps.find((step) => lstat(`${commonDir}/${step}`)?.isSymbolicLink());
  if (link) throw linkedRef(`${commonDir}/${link}`);
}

function refuseLinksBelow(folder: string): void {
  for (const entry of listFolder(folder)) {
    if (entry.isSymbolicLink()) throw linkedRef(`${folder}/${entry.name}`);
    if (entry.isDirectory()) refuseLinksBelow(`${folder}/${entry.name}`);
  }
}

/** `checkRefPath` for a fetch, where the remote chooses the names. */
export function checkTrackingRefs({ commonDir }: Layout): void {
  for (const refs of ['refs/remotes', 'refs/tags']) {
    for (const folder of [refs, `logs/${refs}`]) {
      if (lstat(`${commonDir}/${folder}`)?.isSymbolicLink()) throw linkedRef(`${commonDir}/${folder}`);
      refuseLinksBelow(`${commonDir}/${folder}`);
    }
  }
}
