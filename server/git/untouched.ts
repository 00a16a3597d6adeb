import { Disk } from './disk';
import { readWhole } from './files';
import { idOfObject } from './objects';
import { diskPath, parentsOf } from './paths';
import type { Repository } from './repository';
import type { IndexFile } from './staging/index-file';
import type { TreeChange } from './tree-changes';

/** Past these, git is quicker, since it trusts the index's timestamps and reads no file. */
const MAX_FILES = 100;
const MAX_BYTES = 1024 * 1024;

/**
 * True if nothing is in conflict, and at each changed path the index and the disk hold the old side byte for byte.
 * That is the usual case, and spares a `git status` of the whole tree. False only means that git must be asked.
 */
export function isUntouched(repo: Repository, index: IndexFile, changes: TreeChange[]): boolean {
  if (changes.length > MAX_FILES || index.conflicts().length > 0) return false;
  const disk = new Disk(repo);
  let room = MAX_BYTES;
  return changes.every(({ path, status, oldMode, oldId }) => {
    if (index.hasFolder(path) || parentsOf(path).some((parent) => index.has(parent))) return false;
    if (status === 'A') return !index.has(path);
    const [entry, stats] = [index.version(path), disk.stat(path)];
    if (entry?.id !== oldId || entry.mode !== oldMode || entry.flags.length > 0 || !stats?.isFile()) return false;
    room -= stats.size;
    if (room < 0 || oldMode !== (stats.mode & 0o100 ? '100755' : '100644')) return false;
    const file = readWhole(diskPath(repo, path));
    return file !== undefined && idOfObject(repo, 'blob', file.bytes) === oldId;
  });
}
