import { splitNul } from '../paths';
import { listRefs, readHead } from '../refs';
import type { Repository } from '../repository';
import { readIndex } from '../staging/read-index';
import type { ScratchContext } from '../staging/scratch';
import { SUBMODULE_MODE } from '../tree-changes';
import type { Footprint } from './state';

/** Up to this many paths, asking the running `cat-file` is quicker than starting a diff. */
const FEW_PATHS = 32;

/** The objects that `git gc` could remove after a write. */
export interface LooseEnds {
  /** As `pack-objects --revs` reads them. Empty if there is nothing to keep. */
  revisions: string[];
  bytes: number;
}

/** Blobs that the index entries hold and HEAD does not. */
async function stagedBlobs(context: ScratchContext, paths: string[]): Promise<{ id: string; size: number }[]> {
  if (!paths.length) return [];
  const { repo } = context;
  const [{ entries }, head] = await Promise.all([readIndex(context), readHead(repo)]);
  const tree = head.commit ?? repo.emptyTree;
  let blobs = paths
    .flatMap((path) => entries.entries(path).map((entry) => ({ path, ...entry })))
    .filter(({ mode }) => mode !== SUBMODULE_MODE);
  if (blobs.length <= FEW_PATHS && blobs.every(({ path }) => /^[ -~]+$/.test(path))) {
    const committed = await repo.lookUp(blobs.map(({ path }) => `${tree}:${path}`));
    blobs = blobs.filter(({ id }, at) => id !== committed[at]?.id);
  } else {
    const staged = new Set(splitNul((await repo.git(['diff-index', '--cached', '--name-only', '-z', tree])).bytes));
    blobs = blobs.filter(({ path }) => staged.has(path));
  }
  return (await repo.lookUp(blobs.map(({ id }) => id))).filter((found) => found !== undefined);
}

/** Remote-tracking refs do not count as keeping a commit, since any fetch can prune them. */
async function strandedHistory(repo: Repository, { stranded = [], refs = [] }: Footprint): Promise<LooseEnds> {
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
    revisions: [...blobs.map(({ id }) => id), ...history.revisions],
    bytes: blobs.reduce((sum, { size }) => sum + size, history.bytes),
  };
}

export async function packLooseEnds(repo: Repository, { revisions }: LooseEnds, onStdout: (chunk: Buffer) => void) {
  const options = ['--revs', '--stdout', '--quiet', '--window=0', '--no-use-bitmap-index', '--missing=allow-any'];
  await repo.git(['pack-objects', ...options], { input: `${revisions.join('\n')}\n`, onStdout });
}
