import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { ToolError } from '../../errors';
import { Disk } from '../disk';
import { writeMergeFile } from '../merge-state';
import { paced } from '../pace';
import { diskPath, parentsOf } from '../paths';
import { updateRef } from '../refs';
import type { Repository } from '../repository';
import { refreshIndex } from '../staging/index-draft';
import { dropStashEntry, pushStashEntry, STASH_REF } from '../stash';
import { type Archive, openArchive } from './archive';
import { capture } from './capture';
import type { Reversal } from './reversal';
import { differences, type FileState, hasContent, headSwitched, isEmpty, type UndoContext } from './state';

const REASON = 'undo';

/** Looks afresh at each parent, so that nothing is written through a link. */
function makeFolders(repo: Repository, folders: string[]): void {
  for (const folder of folders) {
    const stats = fs.lstatSync(diskPath(repo, folder), { throwIfNoEntry: false });
    if (!stats) fs.mkdirSync(diskPath(repo, folder));
    else if (!stats.isDirectory()) throw new ToolError('undo-conflict', `${folder} is no longer a folder.`);
  }
}

async function writeSavedBytes(to: fs.PathLike, archive: Archive, path: string, saved: FileState & { kind: 'file' }) {
  const fd = fs.openSync(to, 'wx', 0o600);
  try {
    const hash = createHash('sha256');
    await paced(archive.read({ start: archive.offsets.get(path) ?? 0, size: saved.size }), (chunk) => {
      hash.update(chunk);
      fs.writeFileSync(fd, chunk);
    });
    if (hash.digest('hex') !== saved.hash) throw new ToolError('not-undoable', `The saved copy of ${path} is damaged.`);
    fs.fchmodSync(fd, saved.mode);
  } finally {
    fs.closeSync(fd);
  }
}

/** Each file is made whole under another name first, so a full disk leaves the one that is there. */
async function restoreFile(repo: Repository, archive: Archive, path: string, saved: NonNullable<FileState>) {
  makeFolders(repo, saved.kind === 'folder' ? [...parentsOf(path), path] : parentsOf(path));
  if (saved.kind === 'folder') return fs.chmodSync(diskPath(repo, path), saved.mode);
  const partial = diskPath(repo, `${path.slice(0, path.lastIndexOf('/') + 1)}.countersign-${randomUUID()}`);
  try {
    if (saved.kind === 'link') fs.symlinkSync(Buffer.from(saved.targetBase64, 'base64'), partial);
    else await writeSavedBytes(partial, archive, path, saved);
    fs.renameSync(partial, diskPath(repo, path));
  } catch (error) {
    fs.rmSync(partial, { force: true });
    throw error;
  }
}

async function restoreFiles(repo: Repository, { archive, before, now, scope }: Reversal): Promise<void> {
  const disk = new Disk(repo);
  await paced(scope.files, (path) => {
    const goes = hasContent(now.files.get(path)) && !hasContent(before.files.get(path));
    if (goes && disk.stat(path)) fs.unlinkSync(diskPath(repo, path));
  });
  await disk.removeEmptyFolders(scope.files.filter((path) => before.files.get(path)?.kind !== 'folder'));
  await paced(scope.files.toSorted(), (path) => {
    const saved = before.files.get(path);
    return saved && restoreFile(repo, archive, path, saved);
  });
}

async function restoreRefs(repo: Repository, { before, now, scope, switchesHead }: Reversal): Promise<void> {
  for (const ref of scope.refs) {
    await updateRef(repo, { ref, from: now.refs.get(ref) ?? null, to: before.refs.get(ref) ?? null, reason: REASON });
  }
  if (!switchesHead) return;
  const { ref, commit } = before.head;
  if (ref) await repo.git(['symbolic-ref', '-m', REASON, 'HEAD', ref]);
  else if (commit) await repo.git(['update-ref', '--no-deref', '-m', REASON, 'HEAD', commit]);
}

async function restoreStash(repo: Repository, { before, now }: Reversal): Promise<void> {
  const [wanted = [], present = []] = [before, now].map((state) => state.stash.get(STASH_REF)?.toReversed());
  let shared = 0;
  while (shared < wanted.length && wanted[shared]?.commit === present[shared]?.commit) shared++;
  for (const { commit } of present.slice(shared).reverse()) await dropStashEntry(repo, commit);
  for (const entry of wanted.slice(shared)) await pushStashEntry(repo, entry);
}

/** Puts back all that is in the reversal's scope. The index goes first, since it alone is often locked. */
export async function restore(repo: Repository, reversal: Reversal): Promise<void> {
  const { before, now, scope } = reversal;
  await reversal.scratch.publish();
  await reversal.index?.install();
  await restoreFiles(repo, reversal);
  await restoreRefs(repo, reversal);
  if (scope.stash.length) await restoreStash(repo, reversal);
  for (const name of scope.mergeState) {
    const saved = before.mergeState.get(name);
    writeMergeFile(repo, name, typeof saved === 'string' ? Buffer.from(saved, 'base64') : undefined);
  }
  for (const branch of scope.branchConfig) {
    if (now.branchConfig.get(branch)?.length) await repo.editConfig(['--remove-section', `branch.${branch}`]);
    for (const [key, value] of before.branchConfig.get(branch) ?? []) await repo.editConfig(['--add', key, value]);
  }
  if (scope.index.length || scope.files.length) await refreshIndex(repo);
}

/** Whether all that the call changed is again as it was before. */
export async function isRestored(context: UndoContext, callId: string): Promise<boolean> {
  const { before, after } = openArchive(context.dataDir, callId) ?? {};
  if (!before || !after) return false;
  const now = await capture(context, differences(before, after));
  const left = differences(before, now);
  const files = left.files.filter((path) => hasContent(before.files.get(path)) || hasContent(now.files.get(path)));
  const isHeadBack = !headSwitched(before.head, after.head) || !headSwitched(before.head, now.head);
  return isHeadBack && isEmpty({ ...left, files });
}
