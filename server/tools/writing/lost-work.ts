import { count } from '../../count';
import { listPaths } from '../../git/paths';
import { type IndexFile, sameVersion, type Version } from '../../git/staging/index-file';
import { readFromDisk } from '../../git/staging/overwrite';
import type { LoadedIndex } from '../../git/staging/read-index';
import type { Scratch } from '../../git/staging/scratch';
import { commitList } from '../evidence/commits';
import type { Evidence, Warning } from '../plan';
import type { ToolContext } from '../tool';
import { diskDiff, type VersionOf, versionDiff } from './version-diff';

export interface Findings {
  warnings: Warning[];
  evidence: Evidence;
}

interface Change {
  /** What HEAD holds now. */
  committed: IndexFile;
  index: LoadedIndex;
  indexAfter: IndexFile;
  /** The files on disk that go, and what takes their place. */
  doomed?: string[];
  replacement?: IndexFile;
}

export interface LostWork {
  /** For the facts: each piece of content that would go. */
  versions: [path: string, version: Version | null][];
  /** What a doomed file holds, as a blob in `scratch`. */
  onDisk: VersionOf;
  scratch: Scratch;
  describe(): Promise<Findings>;
}

/** Finds the content, on disk or staged, that is in no commit and would be nowhere afterwards. */
export async function findLostWork(context: ToolContext, scratch: Scratch, change: Change): Promise<LostWork> {
  const { committed, index, indexAfter, doomed = [], replacement = indexAfter } = change;
  const isOnlyIn = (source: IndexFile, others: IndexFile[]) => (path: string) =>
    source.version(path) && !others.some((other) => sameVersion(source.version(path), other.version(path)));
  const unstaged = index.entries.differences(indexAfter).filter(isOnlyIn(index.entries, [committed, indexAfter]));
  // A layer, since this content must never reach the repository.
  const aside = scratch.layer();
  const disk = (await readFromDisk(aside, index, [...new Set([...doomed, ...unstaged])])).read();
  const edits = doomed.filter(isOnlyIn(disk, [committed, indexAfter, replacement]));
  const staged = unstaged.filter(isOnlyIn(index.entries, [disk]));

  const versionsIn = (source: IndexFile, paths: string[]) =>
    paths.map((path): LostWork['versions'][number] => [path, source.version(path) ?? null]);
  const present = new Set(doomed);
  const onDisk = (path: string) => (present.has(path) ? disk.version(path) : undefined);

  async function describe(): Promise<Findings> {
    const paths = [...new Set([...edits, ...staged])];
    if (!paths.length) return { warnings: [], evidence: [] };
    const query = (source: IndexFile) => ({
      lost: true,
      from: (path: string) => committed.version(path),
      to: (path: string) => source.version(path),
    });
    const [inFiles, inIndex] = await Promise.all([
      diskDiff(context, aside, { ...query(disk), title: 'Uncommitted work that is discarded', paths: edits }),
      versionDiff(context, aside, {
        ...query(index.entries),
        title: 'Staged versions that are discarded',
        paths: staged,
      }),
    ]);
    const message = `Discards uncommitted work in ${count(paths.length, 'file')}: ${listPaths(paths)}.`;
    return { warnings: [{ level: 'danger', code: 'discards-work', message }], evidence: [inFiles, inIndex.section] };
  }
  return {
    versions: [...versionsIn(disk, edits), ...versionsIn(index.entries, staged)],
    onDisk,
    scratch: aside,
    describe,
  };
}

/** `ids` as `strandedCommits` gives them. */
export async function describeStranded(context: ToolContext, ids: string[]): Promise<Findings> {
  if (!ids.length) return { warnings: [], evidence: [] };
  const message = `Leaves ${count(ids.length, 'commit')} that no branch or tag reaches.`;
  return {
    warnings: [{ level: 'danger', code: 'strands-commits', message }],
    evidence: [await commitList(context, { title: 'Commits that are left behind', lost: true, ids })],
  };
}
