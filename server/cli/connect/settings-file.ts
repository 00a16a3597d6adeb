import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { messageOf, SetupError, systemErrorCode } from '../../errors';

/** A change to one of the user's files. `edit` gets its text with LF line ends, and throws if it cannot read it. */
export interface Edit {
  file: string;
  edit(text: string): string;
}

/** Through links, also dangling ones, so that a dotfiles set-up stays as it is. */
function targetOf(file: string): string {
  try {
    return fs.realpathSync(file);
  } catch (error) {
    if (systemErrorCode(error) !== 'ENOENT') throw error;
    const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? targetOf(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file))) : file;
  }
}

/** The file's new content, in its own line ends and with its byte-order mark; undefined if it needs no change. */
export function editedContent({ file, edit }: Edit): string | undefined {
  try {
    const exists = fs.existsSync(file);
    const bytes = exists ? fs.readFileSync(file) : Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new Error('it is not UTF-8 text');
    const [, mark = '', text = ''] = /^(\uFEFF?)(.*)$/s.exec(bytes.toString()) ?? [];
    const plain = text.replaceAll('\r\n', '\n');
    const edited = edit(plain);
    if (edited === plain) return undefined;
    if (exists) fs.accessSync(file, fs.constants.W_OK);
    return mark + (text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
  } catch (error) {
    throw new SetupError(`Cannot update ${file}: ${messageOf(error)}. Mend it, or add by hand what --print shows.`);
  }
}

/** By renaming, so that a full disk or a client reading at that moment never meets half a file. */
export function replaceFile(file: string, content: string): void {
  const target = targetOf(file);
  const before = fs.statSync(target, { throwIfNoEntry: false });
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, content, { mode: 0o600, flush: true });
    if (before) fs.chmodSync(draft, before.mode);
    if (before && process.getuid?.() === 0) fs.chownSync(draft, before.uid, before.gid);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
