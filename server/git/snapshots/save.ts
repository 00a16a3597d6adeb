import { messageOf, ToolError } from '../../errors';
import { Disk } from '../disk';
import { paced } from '../pace';
import { ChangedMeanwhile } from '../staging/index-draft';
import { ArchiveWriter, appendAfter, openArchive, removeArchive, type Span } from './archive';
import { capture, scopeFor } from './capture';
import { findLooseEnds, type LooseEnds, packLooseEnds } from './loose-ends';
import {
  differences,
  type Footprint,
  headSwitched,
  isEmpty,
  type Scope,
  type State,
  scopeOf,
  type UndoContext,
} from './state';

interface Survey {
  scope: Scope;
  looseEnds: LooseEnds;
  bytes: number;
}

/** An allowed call is described and then run at once, and both ask. */
const knownLooseEnds = new WeakMap<Footprint, LooseEnds>();

async function survey(context: UndoContext, footprint: Footprint): Promise<Survey> {
  const looseEnds = knownLooseEnds.get(footprint) ?? (await findLooseEnds(context, footprint));
  knownLooseEnds.set(footprint, looseEnds);
  const scope = await scopeFor(context.repo, footprint);
  const disk = new Disk(context.repo);
  let { bytes } = looseEnds;
  await paced(scope.files, (path) => {
    const stats = disk.stat(path);
    if (stats?.isFile()) bytes += stats.size;
  });
  return { scope, looseEnds, bytes };
}

export const bytesToSave = async (context: UndoContext, footprint: Footprint): Promise<number> =>
  (await survey(context, footprint)).bytes;

/** A write that only makes new refs can cost nobody any work, even if a power cut takes its undo data. */
const mayOverwrite = (before: State): boolean =>
  !isEmpty({ ...scopeOf(before), refs: [] }) || before.refs.size === 0 || [...before.refs.values()].some(Boolean);

async function save(context: UndoContext, { scope, looseEnds }: Survey): Promise<State> {
  const archive = new ArchiveWriter(context.dataDir, context.callId);
  try {
    const offsets = new Map<string, number>();
    const before = await capture(context, scope, (path, chunk) => {
      if (!offsets.has(path)) offsets.set(path, archive.position);
      archive.append(chunk);
    });
    let pack: Span | undefined;
    if (looseEnds.revisions.length) {
      const start = archive.position;
      await packLooseEnds(context.repo, looseEnds, (chunk) => archive.append(chunk));
      pack = { start, size: archive.position - start };
    }
    const objects = [...looseEnds.copies].map(([id, bytes]): [string, Span] => [id, archive.append(bytes)]);
    archive.seal({ top: context.repo.top, before, offsets, pack, objects });
    if (mayOverwrite(before)) await archive.sync();
    return before;
  } catch (error) {
    removeArchive(context.dataDir, context.callId);
    throw error;
  } finally {
    archive.close();
  }
}

async function recordAfter(
  context: UndoContext,
  before: State,
  ending: 'succeeded' | 'failed' | 'unseen',
): Promise<void> {
  try {
    const after = await capture(context, scopeOf(before));
    const hadEffect =
      ending !== 'failed' || headSwitched(before.head, after.head) || !isEmpty(differences(before, after));
    if (hadEffect) appendAfter(context.dataDir, context.callId, after, ending === 'unseen');
    else removeArchive(context.dataDir, context.callId);
  } catch {
    // The write's own outcome is what must be reported. An undo says that this record is missing.
  }
}

/** Saves what the footprint holds, durably, then writes, then records what it holds afterwards. */
export async function withUndo<Result>(
  context: UndoContext,
  footprint: Footprint,
  write: (saved?: State) => Promise<Result>,
): Promise<Result> {
  const found = await survey(context, footprint);
  // The plan said, as a danger, that this cannot be undone.
  if (found.bytes > context.limits.maxUndoBytes) return write();
  const before = await save(context, found).catch((error) => {
    throw new ToolError('git-error', `Nothing was changed, because undo data could not be saved: ${messageOf(error)}`);
  });
  try {
    const result = await write(before);
    await recordAfter(context, before, 'succeeded');
    return result;
  } catch (error) {
    // What differs then is somebody else's doing, and no undo of this call may take it back.
    if (error instanceof ChangedMeanwhile) removeArchive(context.dataDir, context.callId);
    else await recordAfter(context, before, 'failed');
    throw error;
  }
}

/** For a call that a crash cut short: records what is there now, so that an undo spares what is done from here on. */
export async function recordAftermath(context: UndoContext): Promise<void> {
  const archive = openArchive(context.dataDir, context.callId);
  if (archive && !archive.after) await recordAfter(context, archive.before, 'unseen');
}

/** What a call declared before it wrote. Undefined if it never got that far. */
export function savedScope({ dataDir, callId }: UndoContext): Scope | undefined {
  const archive = openArchive(dataDir, callId);
  return archive && scopeOf(archive.before);
}
