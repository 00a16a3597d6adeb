import { lstat, readWhole } from '../files';
import { splitNul } from '../paths';
import { listRefs, readHead } from '../refs';
import type { Repository } from '../repository';
import { readIndex } from '../staging/read-index';
import type { ScratchContext } from '../staging/scratch';
import { SUBMODULE_MODE } from '../tree-changes';
import type { Footprint } from './state';

/** Up to this many paths, asking the running `cat-file` is quicker than starting a diff. */
const FEW_PATHS = 32;
const SMALL_OBJECT_BYTES = 64 * 1024;

/** The objects that `git gc` could remove after a write. */
export interface LooseEnds {
  /** As `pack-objects --revs` reads them. Empty if there is nothing to keep. */
  revisions: string[];
  /** Small objects, copied as git stores them. That spares the common `git_add` a process. */
  copies: Map<string, Buffer>;
  bytes: number;
}

interface Blob {
  path: string;
  id: string;
}

function smallLooseObject({ commonDir }: Repository, id: string): Buffer | undefined {
  const file = `${commonDir}/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  const stats = lstat(file);
  return stats?.isFile() && stats.size <= SMALL_OBJECT_BYTES ? readWhole(file)?.bytes : undefined;
}

/** Those of the index's blobs that HEAD does not hold. */
async function uncommitted(repo: Repository, candidates: Blob[]): Promise<{ id: string; size: number }[]> {
  const tree = (await readHead(repo)).commit ?? repo.emptyTree;
  let blobs = candidates;
  if (blobs.length <= FEW_PATHS && blobs.every(({ path }) => /^[ -~]+$/.test(path))) {
    const committed = await repo.lookUp(blobs.map(({ path }) => `${tree}:${path}`));
    blobs = blobs.filter(({ id }, at) => id !== committed[at]?.id);
  } else {
    const staged = new Set(splitNul((await repo.git(['diff-index', '--cached', '--name-only', '-z', tree])).bytes));
    blobs = blobs.filter(({ path }) => staged.has(path));
  }
  return (await repo.lookUp(blobs.map(({ id }) => id))).filter((found) => found !== undefined);
}

async function stagedBlobs(context: ScratchContext, paths: string[]): Promise<LooseEnds> {
  const entries = paths.length ? (await readIndex(context)).entries : undefined;
  const blobs = paths
    .flatMap((path) => entries?.entries(path).map((entry) => ({ path, ...entry })) ?? [])
    .filter(({ mode }) => mode !== SUBMODULE_MODE);
  const copies = new Map<string, Buffer>();
  for (const { id } of blobs.length <= FEW_PATHS ? blobs : []) {
    const copy = smallLooseObject(context.repo, id);
    if (copy) copies.set(id, copy);
  }
  const packed = await uncommitted(
    context.repo,
    blobs.filter(({ id }) => !copies.has(id)),
  );
  const sizes = [...packed.map(({ size }) => size), ...[...copies.values()].map(({ length }) => length)];
  return { copies, revisions: packed.map(({ id }) => id), bytes: sizes.reduce((sum, size) => sum + size, 0) };
}

/** Remote-tracking refs do not count as keeping a commit, since any fetch can prune them. */
async function strandedHistory(repo: Repository, { stranded = [], refs = [] }: Footprint) {
  if (stranded.every((revision) => revision.startsWith('^'))) return { revisions: [], bytes: 0 };
  const keepers = (await listRefs(repo, 'refs/heads', 'refs/tags')).filter(({ ref }) => !refs.includes(ref));
  const revisions = [...stranded, ...keepers.map(({ id }) => `^${id}`)];
  const { stdout } = await repo.git(['rev-list', '--objects', '--disk-usage', '--missing=allow-any', '--stdin'], {
    input: `${revisions.join('\n')}\n`,
  });
  return { revisions: Number(stdout) ? revisions : [], bytes: Number(stdout) };
}

export async function findLooseEnds(context: ScratchContext, footprint: Footprint): Promise<LooseEnds> {
  const [blobs, history] = await Promise.all([
    stagedBlobs(context, footprint.index ?? []),
    strandedHistory(context.repo, footprint),
  ]);
  return {
    copies: blobs.copies,
    revisions: [...blobs.revisions, ...history.revisions],
    bytes: blobs.bytes + history.bytes,
  };
}

export async function packLooseEnds(repo: Repository, { revisions }: LooseEnds, onStdout: (chunk: Buffer) => void) {
  const options = ['--revs', '--stdout', '--quiet', '--window=0', '--no-use-bitmap-index', '--missing=allow-any'];
  await repo.git(['pack-objects', ...options], { input: `${revisions.join('\n')}\n`, onStdout });
}
