import { ToolError } from '../../errors';
import { Disk } from '../disk';
import { stampFrom } from '../files';
import { paced, pacedFilter } from '../pace';
import { joinNul, listPaths } from '../paths';
import type { Repository } from '../repository';
import { SUBMODULE_MODE } from '../tree-changes';
import { ChangedMeanwhile, editedFiles, IndexDraft, refreshIndex } from './index-draft';
import type { IndexFile } from './index-file';
import { type LoadedIndex, readIndex } from './read-index';
import { Scratch, type ScratchContext } from './scratch';

// `git reset --hard` and `git restore` overwrite whatever is there at that moment. This works out the files first, so
// that they can be shown and saved, and then touches only those.

export interface Overwrite {
  /** Files to write from the target. */
  written: string[];
  /** Files to delete. */
  removed: string[];
  /** The files and links on disk that go: those above, and whatever stands in their way. */
  doomed: string[];
  /** All of these together. */
  touched: string[];
  /** Throws `ChangedMeanwhile` if one of them was touched since. */
  requireUnchanged(): Promise<void>;
}

async function stampsOf(repo: Repository, paths: string[]) {
  const disk = new Disk(repo);
  const { paths: all, repositories } = await disk.surroundings(paths);
  const stamps = new Map<string, string>();
  await paced(all, (path) => {
    const stats = disk.stat(path);
    if (stats?.isFile() || stats?.isSymbolicLink()) stamps.set(path, stampFrom(stats));
  });
  return { stamps, repositories };
}

/** `written` come from the target; `gone` are no longer in it. */
async function planOverwrite(repo: Repository, written: string[], gone: string[]): Promise<Overwrite> {
  const invalid = written.filter((path) => !Disk.allows(path));
  if (invalid.length) throw new ToolError('git-error', `Not a valid path in a repository: ${listPaths(invalid)}.`);
  const disk = new Disk(repo);
  const removed = await pacedFilter(gone, (path) => disk.stat(path)?.isDirectory() === false);
  const paths = [...written, ...removed];
  const { stamps, repositories } = await stampsOf(repo, paths);
  if (repositories.length) {
    throw new ToolError('git-error', `A nested repository is in the way: ${listPaths(repositories)}. Move it first.`);
  }
  async function requireUnchanged() {
    const now = (await stampsOf(repo, paths)).stamps;
    if (now.size !== stamps.size || [...now].some(([path, stamp]) => stamps.get(path) !== stamp)) {
      throw new ChangedMeanwhile('the files');
    }
  }
  const doomed = [...stamps.keys()].sort();
  return { written, removed, doomed, touched: [...new Set([...written, ...doomed])].sort(), requireUnchanged };
}

/** What makes the working tree match `target`, which must be refreshed. `extra` are untracked files to remove. */
export async function overwriteWith(
  target: IndexDraft,
  current: IndexFile,
  { isWanted = () => true, extra = [] }: { isWanted?(path: string): boolean; extra?: string[] } = {},
): Promise<Overwrite> {
  const entries = target.read();
  const isOnDisk = (path: string) =>
    current.entries(path).every(({ mode, flags }) => mode !== SUBMODULE_MODE && !flags.includes('skip-worktree'));
  const disk = new Disk(target.repo);
  const written = (await editedFiles(target.repo)).filter((path) => {
    const mode = isWanted(path) && entries.version(path)?.mode;
    return mode && !(mode === SUBMODULE_MODE && disk.isFolder(path));
  });
  const gone = current.differences(entries).filter((path) => isWanted(path) && !entries.has(path) && isOnDisk(path));
  return planOverwrite(target.repo, written, [...gone, ...extra]);
}

/** A copy of the index in which these paths are as they are on disk, also those that git was told not to look at. */
export async function readFromDisk(scratch: Scratch, index: LoadedIndex, paths: string[]): Promise<IndexDraft> {
  const draft = new IndexDraft(scratch, index);
  await draft.distrust(paths);
  await draft.stage(paths, { 'core.safecrlf': 'false' });
  return draft;
}

/** `source` runs on the index to write from. */
export async function applyOverwrite(source: Repository, { written, removed }: Overwrite): Promise<void> {
  await new Disk(source).remove(removed);
  // Attributes decide how the other files are written.
  const isAttributes = (path: string) => /(^|\/)\.gitattributes$/.test(path);
  for (const paths of [written.filter(isAttributes), written.filter((path) => !isAttributes(path))]) {
    if (paths.length) await source.git(['checkout-index', '--force', '-u', '-z', '--stdin'], { input: joinNul(paths) });
  }
}

/** Whether each path is on disk as `commit`, or else the index, has it, or is absent from both. Folders are passed over. */
export async function filesMatch(context: ScratchContext, paths: string[], commit?: string): Promise<boolean> {
  if (!paths.length) return true;
  const draft = new IndexDraft(new Scratch(context), await readIndex(context));
  await (commit ? draft.resetTo(commit) : refreshIndex(draft.repo));
  const [entries, edited] = [draft.read(), new Set(await editedFiles(draft.repo))];
  const disk = new Disk(context.repo);
  return paths.every((path) => (entries.has(path) ? !edited.has(path) : disk.isFolder(path) || !disk.stat(path)));
}
