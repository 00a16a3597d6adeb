import fs from 'node:fs';
import path from 'node:path';
import { systemErrorCode, ToolError } from '../errors';

// Synchronous on purpose: each call takes microseconds, a tenth of a trip through the thread pool.

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP']);
const MAX_SMALL_FILE_BYTES = 16 * 1024 * 1024;

function unlessAbsent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (ABSENT.has(systemErrorCode(error) ?? '')) return undefined;
    throw error;
  }
}

export const lstat = (file: fs.PathLike) => unlessAbsent(() => fs.lstatSync(file, { throwIfNoEntry: false }));

export const stat = (file: fs.PathLike) => unlessAbsent(() => fs.statSync(file, { throwIfNoEntry: false }));

export const listFolder = (folder: string): fs.Dirent[] =>
  stat(folder)?.isDirectory() ? (unlessAbsent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) : [];

/** Reads a file that an agent may have replaced with a pipe, a device or something huge. A folder counts as absent. */
export function readSmallFile(file: string, maxBytes = MAX_SMALL_FILE_BYTES): Buffer | undefined {
  if (stat(file)?.isDirectory() ?? true) return undefined;
  const descriptor = unlessAbsent(() => fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
  if (descriptor === undefined) return undefined;
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile() || stats.size > maxBytes) {
      throw new ToolError('unsafe-repo', `${file} is not a plain file of at most ${maxBytes} bytes.`);
    }
    return fs.readFileSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The content of a one-line file such as HEAD. */
export const readLine = (file: string): string | undefined =>
  readSmallFile(file)
    ?.toString()
    .replace(/[\r\n]+$/, '');

/** Changes whenever the file is written or replaced. */
export function stampOf(file: string): string {
  const stats = stat(file);
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : 'absent';
}

/** Joins without folding `..`, which after a link means the parent of the link's target. */
export const absoluteFrom = (base: string, file: string): string => (path.isAbsolute(file) ? file : `${base}/${file}`);

/** Where a path leads, also when its end does not exist yet or is a dangling link. */
export function realPath(file: string, linksLeft = 40): string {
  const existing = unlessAbsent(() => fs.realpathSync.native(file));
  if (existing) return existing;
  const parent = realPath(path.dirname(file), linksLeft);
  const joined = path.join(parent, path.basename(file));
  if (linksLeft === 0 || !lstat(joined)?.isSymbolicLink()) return joined;
  return realPath(absoluteFrom(parent, fs.readlinkSync(joined)), linksLeft - 1);
}

export const isWithin = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
