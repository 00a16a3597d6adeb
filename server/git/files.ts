import fs from 'node:fs';
import path from 'node:path';
import { systemErrorCode, ToolError } from '../errors';

// Synchronous on purpose: each call takes microseconds, a tenth of a trip through the thread pool.

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP']);
const FULL_BELOW_BYTES = 1024 * 1024;
const MAX_WHOLE_BYTES = 16 * 1024 * 1024;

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

/** Opens a file that an agent may have swapped for a link or a pipe: the first fails, and the second does not block. */
export const openForReading = (file: fs.PathLike): number =>
  fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);

/** Refuses a link, a pipe, a device and anything huge. A folder counts as absent. */
export function readWhole(
  file: fs.PathLike,
  maxBytes = MAX_WHOLE_BYTES,
): { bytes: Buffer; stats: fs.Stats } | undefined {
  const found = lstat(file);
  if (!found || found.isDirectory()) return undefined;
  const refusal = () => new ToolError('unsafe-repo', `${file} is not a plain file of at most ${maxBytes} bytes.`);
  if (!found.isFile()) throw refusal();
  const descriptor = unlessAbsent(() => openForReading(file));
  if (descriptor === undefined) return undefined;
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile() || stats.size > maxBytes) throw refusal();
    return { stats, bytes: fs.readFileSync(descriptor) };
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The content of a one-line file such as HEAD. */
export const readLine = (file: string): string | undefined =>
  readWhole(file)
    ?.bytes.toString()
    .replace(/[\r\n]+$/, '');

/** Changes whenever the file is written or replaced. */
export const stampFrom = (stats: fs.Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : 'absent';

export const stampOf = (file: string): string => stampFrom(stat(file));

export function isDiskFull(folder: string): boolean {
  const disk = unlessAbsent(() => fs.statfsSync(folder));
  // Some network file systems give no sizes at all.
  return disk !== undefined && disk.blocks > 0 && disk.bavail * disk.bsize < FULL_BELOW_BYTES;
}

/** Joins without folding `..`, which after a link means the parent of the link's target. */
export const absoluteFrom = (base: string, file: string): string => (path.isAbsolute(file) ? file : `${base}/${file}`);

/** Where a path leads, also when its end does not exist yet or is a dangling link. */
export function realPath(file: string, linksLeft = 40): string {
  // Asking first spares an exception, which costs more than all the rest.
  const existing = fs.existsSync(file) && unlessAbsent(() => fs.realpathSync.native(file));
  if (existing) return existing;
  const parent = realPath(path.dirname(file), linksLeft);
  const joined = path.join(parent, path.basename(file));
  if (linksLeft === 0 || !lstat(joined)?.isSymbolicLink()) return joined;
  return realPath(absoluteFrom(parent, fs.readlinkSync(joined)), linksLeft - 1);
}

export const isWithin = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
