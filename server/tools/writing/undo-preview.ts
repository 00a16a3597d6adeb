import { readWhole } from '../../git/files';
import { paced } from '../../git/pace';
import { diskPath } from '../../git/paths';
import type { Reversal } from '../../git/snapshots/reversal';
import { type FileState, hasContent, type State } from '../../git/snapshots/state';
import type { Version } from '../../git/staging/index-file';
import { commitList } from '../evidence/commits';
import type { Evidence, FileChange } from '../plan';
import type { ToolContext } from '../tool';
import { diskDiff, listAlso, statusBetween, versionDiff } from './version-diff';

/** Files are read whole to be compared, so the largest are only named. */
const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;
const MAX_FILES = 10_000;

const sizeOf = (file: FileState | undefined) => (file?.kind === 'file' ? file.size : 0);

export const restoredFiles = ({ before, now, scope }: Reversal): string[] =>
  scope.files.filter((path) => hasContent(before.files.get(path)) || hasContent(now.files.get(path)));

async function filePreview(context: ToolContext, reversal: Reversal) {
  const { archive, before, now } = reversal;
  const scratch = reversal.scratch.layer();
  function asVersion(file: FileState | undefined, read: () => Buffer): Version | undefined {
    if (file?.kind === 'link')
      return { mode: '120000', id: scratch.writeObject('blob', Buffer.from(file.targetBase64, 'base64')) };
    if (file?.kind !== 'file') return undefined;
    return { mode: file.mode & 0o100 ? '100755' : '100644', id: scratch.writeObject('blob', read()) };
  }

  const sides = new Map<string, (Version | undefined)[]>();
  const named: FileChange[] = [];
  let bytes = 0;
  await paced(restoredFiles(reversal), (path) => {
    const [present, saved] = [now.files.get(path), before.files.get(path)];
    const size = sizeOf(present) + sizeOf(saved);
    if (size > MAX_FILE_BYTES || bytes + size > MAX_TOTAL_BYTES || sides.size >= MAX_FILES) {
      return named.push({ path, status: statusBetween(hasContent(present), hasContent(saved)), truncated: true });
    }
    bytes += size;
    return sides.set(path, [
      asVersion(present, () => readWhole(diskPath(context.repo, path))?.bytes ?? Buffer.alloc(0)),
      asVersion(saved, () =>
        Buffer.concat([...archive.read({ start: archive.offsets.get(path) ?? 0, size: sizeOf(saved) })]),
      ),
    ]);
  });
  const section = await diskDiff(context, scratch, {
    title: 'Changes to the files',
    lost: !archive.isAfterExact,
    paths: [...sides.keys()],
    from: (path) => sides.get(path)?.[0],
    to: (path) => sides.get(path)?.[1],
  });
  return listAlso({ section }, named);
}

/** `returning` is the range of commits that come back. */
export async function undoPreview(context: ToolContext, reversal: Reversal, returning: string[]): Promise<Evidence> {
  const { before, now, scope, scratch } = reversal;
  // A conflict is shown as our side of it.
  const staged = (state: State) => (path: string) =>
    state.index.get(path)?.find(({ stage, flags }) => stage % 2 === 0 && !flags.includes('intent-to-add'));
  const [commits, files, index] = await Promise.all([
    commitList(scratch, { title: 'Commits that come back', range: returning }),
    filePreview(context, reversal),
    versionDiff(context, scratch, {
      title: 'Changes to the index',
      paths: scope.index,
      from: staged(now),
      to: staged(before),
    }),
  ]);
  return [commits, files, index.section];
}
