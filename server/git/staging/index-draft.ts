import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { systemErrorCode, ToolError } from '../../errors';
import { Disk } from '../disk';
import { checkNestedRefs } from '../guard/submodules';
import { paced, pacedFilter } from '../pace';
import { diskPath, joinNul, splitNul } from '../paths';
import type { Repository } from '../repository';
import { SUBMODULE_MODE } from '../tree-changes';
import type { IndexEntry, IndexFile, IndexFlag } from './index-file';
import { indexPathOf, type LoadedIndex, loadIndex, readIndex, withIndex, writeIndex } from './read-index';
import type { Scratch } from './scratch';

const MANY_PATHS = 1000;

/** Something that a write relies on was changed after it was planned. Nothing was written. */
export class ChangedMeanwhile extends Error {}

/** A temporary index. What a plan builds in one is what it shows, and `install` makes exactly that the real index. */
export class IndexDraft {
  readonly repo: Repository;
  private readonly location: string;

  /** Starts as a copy of `base`, or empty. */
  constructor(
    private readonly scratch: Scratch,
    private readonly base?: LoadedIndex,
  ) {
    this.location = path.join(scratch.folder, `index-${randomUUID()}`);
    this.repo = withIndex(scratch.repo, this.location);
    if (base?.file) writeIndex(this.location, base.file);
  }

  static async ofTree(scratch: Scratch, tree: string | null): Promise<IndexDraft> {
    const draft = new IndexDraft(scratch);
    if (tree) await draft.repo.git(['read-tree', tree]);
    return draft;
  }

  read(): IndexFile {
    return loadIndex(this.repo, this.location).entries;
  }

  /** Takes these paths as they are on disk. Unlike `git add`, this never starts git inside a submodule. */
  async stage(paths: string[], config?: Record<string, string>): Promise<void> {
    const disk = new Disk(this.repo);
    const [gone, present]: [string[], string[]] = [[], []];
    await paced(await this.perhapsEdited(paths), (file) => {
      const known = this.base?.entries.entries(file)[0];
      if (known?.flags.includes('skip-worktree')) return;
      const isPlainFolder = disk.isFolder(file) && known?.mode !== SUBMODULE_MODE && !disk.isRepository(file);
      if (disk.isFolder(file)) checkNestedRefs(this.repo, file);
      (disk.reaches(file) && !isPlainFolder ? present : gone).push(file);
    });
    await this.update(['--force-remove'], gone);
    await this.update(['--add', '--remove', '--replace'], present.sort(), config);
  }

  /** Makes git look at those of the files that it was told to take as unchanged. */
  distrust(paths: string[]): Promise<void> {
    const assumed = new Set(this.base?.entries.flagged('assume-unchanged'));
    return this.update(
      ['--no-assume-unchanged'],
      paths.filter((file) => assumed.has(file)),
    );
  }

  /** Makes every entry that of the commit, and keeps to a sparse checkout's patterns. */
  async resetTo(commit: string): Promise<void> {
    if (this.repo.isPartial) {
      // `git reset` would fetch the blob of each entry that it changes. It is left the new ones, which need the patterns.
      const before = this.read();
      await this.repo.git(['read-tree', '--reset', '-i', commit]);
      await this.update(
        ['--force-remove'],
        before.differences(this.read()).filter((file) => !before.has(file)),
      );
    }
    await this.repo.git(['reset', '--quiet', '--refresh', commit, '--', '.']);
  }

  /** An empty list of entries removes the path. */
  async set(changes: [path: string, entries: IndexEntry[]][]): Promise<void> {
    if (!changes.length) return;
    const all = changes.flatMap(([file, entries]) => entries.map((entry) => ({ file, ...entry })));
    const flagged = (flag: IndexFlag) => all.filter(({ flags }) => flags.includes(flag));
    await writeEntries(this.repo, changes);
    await this.announce(flagged('intent-to-add'));
    for (const flag of ['assume-unchanged', 'skip-worktree'] as const) {
      await this.update(
        [`--${flag}`],
        flagged(flag).map(({ file }) => file),
      );
    }
  }

  async writeTree(): Promise<string> {
    return (await this.repo.git(['write-tree'])).stdout.trim();
  }

  /** Replaces the real index under git's own lock, provided that it still holds what this one was copied from. */
  async install(): Promise<void> {
    const { file } = loadIndex(this.repo, this.location);
    const real = indexPathOf(this.repo);
    const fd = lock(`${real}.lock`);
    try {
      const now = await readIndex(this.scratch.context);
      if (this.base?.entries.differences(now.entries).length !== 0) throw new ChangedMeanwhile('the index');
      if (file) {
        writeIndex(fd, file);
        fs.fchmodSync(fd, (now.file ?? file).stats.mode);
        fs.renameSync(`${real}.lock`, real);
      } else fs.rmSync(`${real}.lock`);
    } catch (error) {
      fs.rmSync(`${real}.lock`, { force: true });
      throw error;
    } finally {
      fs.closeSync(fd);
    }
  }

  /** `update-index` looks at one file after another, and `diff-files` at many at once. */
  private async perhapsEdited(paths: string[]): Promise<string[]> {
    const entries = this.base?.entries;
    if (!entries || paths.length < MANY_PATHS) return paths;
    const edited = new Set(await editedFiles(this.repo));
    return pacedFilter(paths, (file) => edited.has(file) || !entries.has(file));
  }

  private async update(options: string[], paths: string[], config?: Record<string, string>): Promise<void> {
    if (!paths.length) return;
    await this.repo.git(['update-index', ...options, '-z', '--stdin'], { input: joinNul(paths), config });
  }

  /** Only `git add -N` makes such an entry, and it needs a file, so it is shown empty stand-ins. */
  private async announce(entries: { file: string; mode: string }[]): Promise<void> {
    if (!entries.length) return;
    const top = this.scratch.context.scratch();
    const standIns = { ...this.repo, top };
    await paced(entries, ({ file, mode }) => {
      if (!Disk.allows(file)) throw new ToolError('git-error', `The index holds an invalid path: ${file}`);
      fs.mkdirSync(diskPath(standIns, path.dirname(file)), { recursive: true });
      if (mode === '120000') fs.symlinkSync('stand-in', diskPath(standIns, file));
      else fs.writeFileSync(diskPath(standIns, file), '', { mode: mode === '100755' ? 0o700 : 0o600, flag: 'wx' });
    });
    await this.repo.git(
      ['add', '--intent-to-add', '--force', '--sparse', '--pathspec-from-file=-', '--pathspec-file-nul'],
      {
        input: joinNul(entries.map(({ file }) => file)),
        env: { GIT_WORK_TREE: top },
        cwd: top,
      },
    );
  }
}

/** Replaces all that the index holds for each path. Flags are not set, and an entry that is only announced is left out. */
export async function writeEntries(repo: Repository, changes: [path: string, entries: IndexEntry[]][]): Promise<void> {
  const removals = changes.map(([file]) => `0 ${repo.zeroId}\t${file}`);
  const additions = changes.flatMap(([file, entries]) =>
    entries
      .filter(({ flags }) => !flags.includes('intent-to-add'))
      .map(({ mode, id, stage }) => `${mode} ${id} ${stage}\t${file}`),
  );
  // From the end, git need not shift the entries that follow.
  await repo.git(['update-index', '-z', '--index-info'], { input: joinNul([...removals.reverse(), ...additions]) });
}

/** The tracked files that may differ from their entries. */
export async function editedFiles(repo: Repository): Promise<string[]> {
  const { bytes } = await repo.git(['diff-files', '--name-only', '--ignore-submodules=dirty', '-z']);
  return [...new Set(splitNul(bytes))];
}

/** Notes which files match their entries, so that git need not read them again. */
export async function refreshIndex(repo: Repository): Promise<void> {
  await repo.git(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh'], { okExitCodes: 'any' });
}

function lock(file: string): number {
  try {
    return fs.openSync(file, 'wx');
  } catch (error) {
    if (systemErrorCode(error) !== 'EEXIST') throw error;
    const advice = 'Another git process is using the index. Try again, or remove the file if none is running.';
    throw new ToolError('git-error', `index.lock exists. ${advice}`);
  }
}
