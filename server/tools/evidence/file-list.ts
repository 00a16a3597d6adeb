import type { Limits } from '../../limits';
import type { FileChange } from '../plan';
import { cutPatch } from './hunks';

const MAX_LISTED_FILES = 10_000;
/** Files that hold a secret are listed past the limit too, up to this many more. */
const MAX_EXTRA_FLAGGED = 1000;

const sizeOf = (file: FileChange) => Buffer.byteLength(file.patch ?? '');

/** Git shows a file that became a link, or the reverse, as a deletion and then an addition. */
function typeChange(deleted: FileChange, added: FileChange): FileChange {
  return {
    ...deleted,
    ...added,
    status: 'type-changed',
    oldMode: deleted.oldMode ?? '100644',
    newMode: added.newMode ?? '100644',
    deletions: deleted.deletions ?? 0,
    patch: (deleted.truncated ? '' : (deleted.patch ?? '')) + (added.patch ?? ''),
  };
}

/** The files of one diff. When their patches pass the limit together, the largest are cut first. */
export class FileList {
  readonly files: FileChange[] = [];
  total = 0;
  private bytes = 0;
  private bytesPerFile: number;

  constructor(private readonly limits: Pick<Limits, 'maxFileDiffBytes' | 'maxDiffBytes'>) {
    this.bytesPerFile = limits.maxFileDiffBytes;
  }

  get keepBytes(): number {
    return this.files.length < MAX_LISTED_FILES ? this.bytesPerFile : 0;
  }

  add(next: FileChange): void {
    let file = next;
    const last = this.files.at(-1);
    if (last?.path === file.path) {
      file = typeChange(last, file);
      this.files.pop();
      this.bytes -= sizeOf(last);
    } else this.total++;
    if (this.files.length >= MAX_LISTED_FILES + (file.secrets ? MAX_EXTRA_FLAGGED : 0)) return;
    this.files.push(file);
    this.bytes += sizeOf(file);
    while (this.bytes > this.limits.maxDiffBytes) this.shrink();
  }

  private shrink(): void {
    this.bytesPerFile = Math.floor(this.bytesPerFile * 0.75);
    for (const file of this.files) {
      if (sizeOf(file) <= this.bytesPerFile) continue;
      this.bytes -= sizeOf(file);
      Object.assign(file, { patch: cutPatch(file.patch ?? '', this.bytesPerFile), truncated: true });
      this.bytes += sizeOf(file);
    }
  }
}
