import { readdir } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ToolError } from '../errors';
import { lstat } from './files';
import { decodePath, diskPath, listPaths, parentsOf } from './paths';
import type { Repository } from './repository';
import type { IndexFile } from './staging/index-file';
import { readStatus, type Status, type TrackedChange } from './status';
import { SUBMODULE_MODE, type TreeChange, treeChanges } from './tree-changes';
import { isUntouched } from './untouched';

const PATHS_PER_TURN = 500;
const CLEAN: Status = { tracked: [], untracked: [], truncated: false };

export interface Obstacles {
  changes: TreeChange[];
  /** Of tracked files only. */
  status: Status;
  /** Tracked files whose staged or unstaged edits would be overwritten. */
  edited: string[];
  /** Untracked and ignored files and links that would be overwritten or removed. */
  untracked: string[];
}

async function* filesBelow(repo: Repository, folder: string): AsyncGenerator<string> {
  for (const name of await readdir(diskPath(repo, folder), { encoding: 'buffer' })) {
    const file = `${folder}/${decodePath(name)}`;
    if (lstat(diskPath(repo, file))?.isDirectory()) yield* filesBelow(repo, file);
    else yield file;
  }
}

/**
 * What is on disk, not tracked, and would have to go for files to be written at `paths`: a file at the path, a file or
 * link where a parent folder must be, and all that is in a folder at the path. A path that ends in `/` is to be a
 * folder (a submodule). Git's own check passes over ignored files.
 */
async function untrackedInTheWay(
  repo: Repository,
  paths: string[],
  isTracked: (path: string) => boolean,
): Promise<string[]> {
  const found = new Set<string>();
  const folders = new Map<string, boolean>();

  function isFolder(file: string): boolean {
    const stats = lstat(diskPath(repo, file));
    if (stats && !stats.isDirectory() && !isTracked(file)) found.add(file);
    return stats?.isDirectory() ?? false;
  }

  const isParentFolder = (parent: string) => folders.get(parent) ?? folders.set(parent, isFolder(parent)).get(parent);

  for (const [index, file] of paths.entries()) {
    if (index % PATHS_PER_TURN === PATHS_PER_TURN - 1) await nextTurn();
    if (!parentsOf(file).every(isParentFolder) || file.endsWith('/') || !isFolder(file)) continue;
    for await (const inner of filesBelow(repo, file)) if (!isTracked(inner)) found.add(inner);
  }
  return [...found].sort();
}

/** Status also calls a file deleted when a folder has taken its place, or a file that of its folder. */
const isMissing = (repo: Repository, file: string) =>
  !lstat(diskPath(repo, file)) &&
  parentsOf(file).every((parent) => lstat(diskPath(repo, parent))?.isDirectory() ?? true);

/** Git keeps an entry that already is what the target holds, and writes over a file that is merely missing. */
function isOverwritten(repo: Repository, local: TrackedChange, change: TreeChange): boolean {
  if (local.conflicted) return true;
  if (local.indexId === change.newId && local.indexMode === change.newMode) return false;
  if (local.staged !== '.') return true;
  return local.unstaged === 'D' ? !isMissing(repo, local.path) : local.worktreeMode !== SUBMODULE_MODE;
}

/**
 * What stands in the way of moving the index and the working tree from one commit or tree to another. Given the
 * `index`, `status` may leave out the files that have no bearing on that.
 */
export async function findObstacles(
  repo: Repository,
  from: string | null,
  to: string,
  index?: IndexFile,
): Promise<Obstacles> {
  const listing = treeChanges(repo, from, to);
  const isClean = index !== undefined && isUntouched(repo, index, await listing);
  const [changes, status] = await Promise.all([listing, isClean ? CLEAN : readStatus(repo, { untracked: 'no' })]);
  const changeAt = new Map(changes.map((change) => [change.path, change]));
  const localAt = new Map(status.tracked.map((local) => [local.path, local]));
  const written = changes.filter((change) => change.status !== 'D');
  const writtenFiles = new Set(written.map((change) => change.path));
  const writtenFolders = new Set(written.flatMap((change) => parentsOf(change.path)));

  const edited = status.tracked.filter((local) => {
    const change = changeAt.get(local.path);
    if (change) return isOverwritten(repo, local, change);
    // A newly staged file where the target has a folder, or in a folder where the target has a file.
    const collides = writtenFolders.has(local.path) || parentsOf(local.path).some((parent) => writtenFiles.has(parent));
    return collides && local.staged !== 'D';
  });

  const ignoresCase = repo.config.getBoolean('core.ignoreCase');
  const removed = new Set(
    changes.flatMap(({ status, path }) => (ignoresCase && status === 'D' ? path.toLowerCase() : [])),
  );
  const isTracked = (file: string) => {
    const local = localAt.get(file);
    if (local) return local.conflicted || local.staged !== 'D';
    return (changeAt.get(file)?.status ?? 'A') !== 'A' || removed.has(file.toLowerCase());
  };
  // An unchanged tracked file has nothing else at its path, unless it is a submodule or a sparse checkout left it out.
  const isSparse = repo.config.getBoolean('core.sparseCheckout');
  const exposed = changes.filter(({ status, path, oldMode }) =>
    status === 'D'
      ? localAt.get(path)?.staged === 'D'
      : status === 'A' || isSparse || localAt.has(path) || oldMode === SUBMODULE_MODE,
  );
  const paths = exposed.map(({ path, newMode }) => (newMode === SUBMODULE_MODE ? `${path}/` : path));
  return {
    changes,
    status,
    edited: edited.map(({ path }) => path),
    untracked: await untrackedInTheWay(repo, paths, isTracked),
  };
}

export function refuseObstacles({ edited, untracked }: Pick<Obstacles, 'edited' | 'untracked'>): void {
  if (edited.length > 0) {
    throw new ToolError(
      'uncommitted-changes',
      `Uncommitted changes to ${listPaths(edited)} would be overwritten. Commit or stash them first.`,
    );
  }
  if (untracked.length > 0) {
    throw new ToolError(
      'git-error',
      `Untracked or ignored files would be overwritten: ${listPaths(untracked)}. Move or remove them first.`,
    );
  }
}
