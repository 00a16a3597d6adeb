import { Disk } from '../disk';
import { paced } from '../pace';
import { joinNul, parentsOf, splitNul } from '../paths';
import type { Repository } from '../repository';
import { GitFailure } from '../runner';
import type { IndexFile } from './index-file';

/** Keeps a command line far below every system's limit. */
const MAX_ARGUMENT_CHARS = 60_000;
const GLOB_CHARACTER = /[*?[]/;

export interface Selection {
  files: string[];
  /** The paths and globs that match no file. */
  unmatched: string[];
}

export interface Candidates {
  index: IndexFile;
  /** Files that are neither tracked nor ignored count too. */
  untracked?: boolean;
  /** So do the files of this commit. */
  commit?: { id: string; entries: IndexFile };
}

function* batchesOf(specs: string[]): Generator<string[]> {
  let [batch, size]: [string[], number] = [[], 0];
  for (const spec of specs) {
    batch.push(spec);
    size += spec.length;
    if (size < MAX_ARGUMENT_CHARS) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length) yield batch;
}

/** In git's plain patterns `*` crosses folders, but a double star cannot stand for no folder at all. */
const globSpec = (glob: string) => (/(^|\/)\*\*\//.test(glob) ? `:(glob)${glob}` : `:(top)${glob}`);

/**
 * The files that some paths stand for. One that names a file or folder, on disk or tracked, is literal, and any other
 * is a glob. `paths` are as `repoPath` gives them.
 */
export async function selectFiles(repo: Repository, paths: string[], candidates: Candidates): Promise<Selection> {
  const { index, untracked, commit } = candidates;
  const disk = new Disk(repo);
  const isKnown = (path: string) =>
    [index, commit?.entries].some((known) => known?.has(path) || known?.hasFolder(path));
  const files = new Set<string>();
  const pathOf = new Map<string, string>();
  await paced(new Set(paths), (path) => {
    if (index.has(path) && !disk.isFolder(path) && !commit?.entries.hasFolder(path)) files.add(path);
    else if (!GLOB_CHARACTER.test(path) || isKnown(path) || disk.stat(path)) pathOf.set(`:(literal)${path}`, path);
    else pathOf.set(globSpec(path), path);
  });

  const unmatched: string[] = [];
  const options = [
    ...(untracked ? ['--others', '--exclude-standard'] : []),
    ...(commit ? [`--with-tree=${commit.id}`] : []),
  ];
  for (const specs of batchesOf([...pathOf.keys()])) {
    const result = await repo.git(['ls-files', '-z', '--cached', '--error-unmatch', ...options, '--', ...specs], {
      pathspecMagic: true,
      okExitCodes: [1],
    });
    // A nested repository is listed as a folder.
    const listed = splitNul(result.bytes).map((file) => file.replace(/\/$/, ''));
    for (const file of listed) files.add(file);
    if (!result.exitCode) continue;
    const reached = new Set(listed.flatMap((file) => ['.', file, ...parentsOf(file)]));
    const missed = specs.filter((spec) =>
      spec.startsWith(':(literal)') ? !reached.has(pathOf.get(spec) ?? '') : result.stderr.includes(`'${spec}'`),
    );
    if (!missed.length && !listed.length) throw new GitFailure('ls-files', result);
    unmatched.push(...missed.map((spec) => pathOf.get(spec) ?? spec));
  }
  return { files: [...files], unmatched };
}

/** Those of the paths that an ignore rule covers, tracked or not. */
export async function ignoredAmong(repo: Repository, paths: string[]): Promise<Set<string>> {
  const disk = new Disk(repo);
  // Git gives up at the first path that leads through a link.
  const askable = paths.filter(
    (path) => Disk.allows(path) && parentsOf(path).every((parent) => disk.isFolder(parent) || !disk.stat(parent)),
  );
  if (!askable.length) return new Set();
  const { bytes } = await repo.git(['check-ignore', '--no-index', '-z', '--stdin'], {
    input: joinNul(askable.map((path) => `./${path}`)),
    pathspecMagic: true,
    okExitCodes: [1],
  });
  return new Set(splitNul(bytes).map((path) => path.slice('./'.length)));
}
