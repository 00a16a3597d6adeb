import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { chunksOf } from '../disk';
import { fromPlain, type State, toPlain } from './state';

// One file for each call: a header, saved bytes, the manifest as JSON, and later the state afterwards as JSON.
// The header is the magic word, then where the manifest starts and where it ends. It is written last.
const MAGIC = 'CSUNDO01';
const [START_AT, END_AT, HEADER_BYTES] = [8, 16, 24];

const fsync = promisify(fs.fsync);

export interface Span {
  start: number;
  size: number;
}

export interface Manifest {
  /** The top level of the working tree. */
  top: string;
  before: State;
  /** Where each saved file's bytes start. */
  offsets: Map<string, number>;
  /** A git pack of the objects that would otherwise be left to `git gc`. */
  pack?: Span;
  /** More such objects by their ids, each as git stores a loose one. */
  objects: [id: string, span: Span][];
}

export const undoFolder = (dataDir: string): string => path.join(dataDir, 'undo');

const archivePath = (dataDir: string, callId: string) =>
  path.join(undoFolder(dataDir), `${encodeURIComponent(callId)}.undo`);

async function syncFolder(folder: string): Promise<void> {
  const fd = fs.openSync(folder, 'r');
  await fsync(fd).finally(() => fs.closeSync(fd));
}

export class ArchiveWriter {
  position = HEADER_BYTES;
  private readonly fd: number;
  private readonly changedFolders: string[];

  constructor(dataDir: string, callId: string) {
    const folder = undoFolder(dataDir);
    this.changedFolders = fs.mkdirSync(folder, { recursive: true, mode: 0o700 }) ? [folder, dataDir] : [folder];
    this.fd = fs.openSync(archivePath(dataDir, callId), 'w', 0o600);
  }

  append(chunk: Buffer): Span {
    const start = this.position;
    for (let done = 0; done < chunk.length; ) {
      done += fs.writeSync(this.fd, chunk, done, chunk.length - done, this.position + done);
    }
    this.position += chunk.length;
    return { start, size: chunk.length };
  }

  seal({ before, offsets, ...rest }: Manifest): void {
    const header = Buffer.alloc(HEADER_BYTES);
    header.write(MAGIC);
    header.writeBigUInt64BE(BigInt(this.position), START_AT);
    this.append(Buffer.from(JSON.stringify({ ...rest, before: toPlain(before), offsets: [...offsets] })));
    header.writeBigUInt64BE(BigInt(this.position), END_AT);
    fs.writeSync(this.fd, header, 0, HEADER_BYTES, 0);
  }

  /** Resolves once all is on disk. */
  async sync(): Promise<void> {
    // Started together, these share one commit of the file system's journal.
    await Promise.all([fsync(this.fd), ...this.changedFolders.map(syncFolder)]);
  }

  close(): void {
    fs.closeSync(this.fd);
  }
}

/** Not synced: without it an undo still works, and warns that it cannot tell later work from the call's. */
export function appendAfter(dataDir: string, callId: string, after: State, isLate: boolean): void {
  const fd = fs.openSync(archivePath(dataDir, callId), fs.constants.O_WRONLY | fs.constants.O_APPEND);
  try {
    fs.writeFileSync(fd, JSON.stringify({ ...toPlain(after), isLate }));
  } finally {
    fs.closeSync(fd);
  }
}

export function removeArchive(dataDir: string, callId: string): void {
  fs.rmSync(archivePath(dataDir, callId), { force: true });
}

export interface Archive extends Manifest {
  after?: State;
  /** `after` was recorded as the write ended. Otherwise it is missing, or may hold work that was done since. */
  isAfterExact: boolean;
  read(span: Span): Iterable<Buffer>;
}

function parseJson(bytes: Buffer) {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** Undefined if nothing was saved for the call, or saving was cut short. */
export function openArchive(dataDir: string, callId: string): Archive | undefined {
  const file = archivePath(dataDir, callId);
  if (!fs.existsSync(file)) return undefined;
  function* read({ start, size }: Span) {
    const fd = fs.openSync(file, 'r');
    try {
      yield* chunksOf(fd, start, size);
    } finally {
      fs.closeSync(fd);
    }
  }
  const between = (start: number, end: number) => Buffer.concat([...read({ start, size: end - start })]);

  const header = between(0, HEADER_BYTES);
  if (header.length < HEADER_BYTES || header.toString('latin1', 0, START_AT) !== MAGIC) return undefined;
  const end = Number(header.readBigUInt64BE(END_AT));
  const manifest = parseJson(between(Number(header.readBigUInt64BE(START_AT)), end));
  if (!manifest) return undefined;
  const after = parseJson(between(end, fs.statSync(file).size));
  const before = fromPlain(manifest.before);
  return {
    ...manifest,
    before,
    offsets: new Map(manifest.offsets),
    after: after && fromPlain(after),
    isAfterExact: Boolean(after && !after.isLate),
    read,
  };
}
