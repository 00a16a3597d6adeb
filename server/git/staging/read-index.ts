import fs from 'node:fs';
import path from 'node:path';
import { messageOf, ToolError } from '../../errors';
import { readWhole } from '../files';
import type { Repository } from '../repository';
import { IndexFile } from './index-file';
import { type ScratchContext, withSettings } from './scratch';

/** Some five million files. */
const MAX_INDEX_BYTES = 512 * 1024 * 1024;

export interface LoadedIndex {
  entries: IndexFile;
  /** Undefined when there is no index file yet. */
  file?: { bytes: Buffer; stats: fs.Stats };
}

export const indexPathOf = (repo: Repository): string => path.join(repo.gitDir, 'index');

/** Commands on a temporary index write all of it into that one file. */
export const withIndex = (repo: Repository, file: string): Repository =>
  withSettings(repo, {
    env: { GIT_INDEX_FILE: file },
    config: { 'core.splitIndex': 'false', 'index.sparse': 'false' },
  });

/** Git distrusts the cached state of any file that is as new as the index, so a copy must not look newer. */
export function writeIndex(target: string | number, { bytes, stats }: NonNullable<LoadedIndex['file']>): void {
  fs.writeFileSync(target, bytes);
  const time = new Date(Math.floor(stats.mtimeMs));
  if (typeof target === 'number') fs.futimesSync(target, time, time);
  else fs.utimesSync(target, time, time);
}

export function loadIndex(repo: Repository, location: string, known?: LoadedIndex): LoadedIndex {
  try {
    const file = readWhole(location, MAX_INDEX_BYTES);
    if (file && known?.file?.bytes.equals(file.bytes)) return { file, entries: known.entries };
    return { file, entries: new IndexFile(file?.bytes ?? Buffer.alloc(0), repo.zeroId.length / 2) };
  } catch (error) {
    throw new ToolError('git-error', `The repository's index cannot be read: ${messageOf(error)}`);
  }
}

/** One call looks at the index several times, and need parse it only when it has changed. */
const lastRead = new WeakMap<Repository, LoadedIndex>();

/** The repository's index. Git is started only to fill in a split or sparse one. */
export async function readIndex({ repo, scratch }: ScratchContext): Promise<LoadedIndex> {
  const loaded = loadIndex(repo, indexPathOf(repo), lastRead.get(repo));
  lastRead.set(repo, loaded);
  if (!loaded.file || !loaded.entries.isPartial) return loaded;
  const copy = path.join(scratch(), 'index');
  writeIndex(copy, loaded.file);
  await withIndex(repo, copy).git(['update-index', '--no-split-index', '--force-write-index']);
  return loadIndex(repo, copy);
}
