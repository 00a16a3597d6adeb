import fs from 'node:fs';
import path from 'node:path';
import { ToolError } from '../../errors';
import { Disk } from '../disk';
import { paced, pacedFilter } from '../pace';
import { listPaths } from '../paths';
import { IndexDraft } from '../staging/index-draft';
import { readIndex } from '../staging/read-index';
import { Scratch } from '../staging/scratch';
import { STASH_REF } from '../stash';
import { SUBMODULE_MODE } from '../tree-changes';
import { type Archive, openArchive } from './archive';
import { capture } from './capture';
import { laterWork, type Timeline } from './later-work';
import { differences, type Footprint, hasContent, headSwitched, type State, scopeOf, type UndoContext } from './state';

/** All that is needed to take one call back. */
export interface Reversal extends Timeline {
  archive: Archive;
  switchesHead: boolean;
  /** Holds the saved objects. */
  scratch: Scratch;
  index?: IndexDraft;
}

function refuseIfAny(changed: string[]): void {
  if (!changed.length) return;
  const message = `Undoing this would overwrite later work. Changed since the call: ${listPaths(changed)}.`;
  throw new ToolError('undo-conflict', `${message} Undo the later calls first.`, { changed: changed.slice(0, 1000) });
}

/** The commits that the things in scope point at in that state. */
function tipsIn(state: State, { scope, switchesHead }: Pick<Reversal, 'scope' | 'switchesHead'>): string[] {
  const stash = scope.stash.length ? (state.stash.get(STASH_REF) ?? []) : [];
  const tips = [...scope.refs.map((ref) => state.refs.get(ref)), ...stash.map(({ commit }) => commit)];
  return [...new Set([...tips, switchesHead ? state.head.commit : null])].filter((tip) => typeof tip === 'string');
}

async function unpackSavedObjects(scratch: Scratch, { pack, objects, read }: Archive): Promise<void> {
  for (const [id, span] of objects) scratch.storeObject(id, Buffer.concat([...read(span)]));
  if (!pack) return;
  const idBytes = scratch.repo.zeroId.length / 2;
  const [checksum] = read({ start: pack.start + pack.size - idBytes, size: idBytes });
  const file = path.join(scratch.folder, 'pack', `pack-${checksum?.toString('hex')}.pack`);
  fs.mkdirSync(path.dirname(file));
  await paced(read(pack), (chunk) => fs.appendFileSync(file, chunk));
  await scratch.repo.git(['index-pack', file]);
}

async function requireObjects(reversal: Reversal): Promise<void> {
  const { before, scope, scratch } = reversal;
  const blobs = scope.index
    .flatMap((file) => before.index.get(file) ?? [])
    .filter(({ mode }) => mode !== SUBMODULE_MODE);
  const needed = [...tipsIn(before, reversal), ...blobs.filter(({ flags }) => !flags.length).map(({ id }) => id)];
  if (!needed.length) return;
  const { exitCode } = await scratch.repo.git(
    ['rev-list', '--objects', '--quiet', '--missing=allow-promisor', '--stdin', '--not', '--all'],
    { input: `${needed.join('\n')}\n`, okExitCodes: 'any' },
  );
  if (!exitCode) return;
  throw new ToolError('not-undoable', 'Commits that this undo builds on are no longer in the repository.');
}

/** Changes nothing. Throws `not-undoable` or `undo-conflict`. */
export async function planReversal(context: UndoContext, callId: string): Promise<Reversal> {
  const archive = openArchive(context.dataDir, callId);
  if (archive?.top !== context.repo.top) {
    const reasons = 'it changed nothing, is of a kind that has no undo, was too large, or is too old';
    throw new ToolError('not-undoable', `There is no saved data for this call: ${reasons}.`);
  }
  const { before } = archive;
  const after = archive.after ?? (await capture(context, scopeOf(before)));
  const scope = differences(before, after);
  const now = await capture(context, scope);
  refuseIfAny(await laterWork(context.repo, { before, after, now, scope }));
  // A file that later took the place of a folder which the call made is not the call's.
  scope.files = scope.files.filter((file) => hasContent(after.files.get(file)) || !hasContent(now.files.get(file)));

  const scratch = new Scratch(context);
  const switchesHead = headSwitched(before.head, after.head);
  const reversal: Reversal = { archive, before, after, now, scope, switchesHead, scratch };
  await unpackSavedObjects(scratch, archive);
  await requireObjects(reversal);
  if (scope.index.length) {
    const current = await readIndex(context);
    reversal.index = new IndexDraft(scratch, current);
    await reversal.index.set(scope.index.map((file) => [file, before.index.get(file) ?? []]));
    // Git drops the entries that a restored one clashes with, as a file does with a folder.
    const displaced = current.entries.differences(reversal.index.read()).filter((file) => !now.index.has(file));
    refuseIfAny(displaced.map((file) => `${file} (in the index)`));
  }
  return reversal;
}

/** What the undo itself overwrites, so that it can be undone in turn. */
export async function footprintOf(reversal: Reversal): Promise<Footprint> {
  const { before, now, scope, scratch } = reversal;
  const disk = new Disk(scratch.repo);
  // A folder with files in it is recorded as their parent. Named itself, all of it would be saved.
  const isFilledFolder = (file: string) => disk.isFolder(file) && disk.children(file).length > 0;
  return {
    refs: scope.refs,
    index: scope.index,
    files: await pacedFilter(scope.files, (file) => !isFilledFolder(file)),
    stash: scope.stash.length > 0,
    mergeState: scope.mergeState.length > 0,
    branchConfig: scope.branchConfig[0],
    stranded: [...tipsIn(now, reversal), ...tipsIn(before, reversal).map((tip) => `^${tip}`)],
  };
}
