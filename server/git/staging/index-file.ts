import { decodePath, encodePath } from '../paths';
import { SUBMODULE_MODE } from '../tree-changes';

/** What a path holds in the index or in a tree. */
export interface Version {
  mode: string;
  id: string;
}

const INDEX_FLAGS = { 'assume-unchanged': 0x8000_0000, 'skip-worktree': 0x4000, 'intent-to-add': 0x2000 };
export type IndexFlag = keyof typeof INDEX_FLAGS;

export interface IndexEntry extends Version {
  /** 0, or 1 to 3 for the sides of a conflict. */
  stage: number;
  flags: IndexFlag[];
}

const FLAG_NAMES = Object.keys(INDEX_FLAGS) as IndexFlag[];
const HEADER_BYTES = 12;
const MAX_NAME_BYTES = 4096;
const MODE_AT = 24;
const ID_AT = 40;
const STAGE_BITS = 0x3000_0000;
const HAS_MORE_FLAGS = 0x4000;
/** Extensions of a split and of a sparse index, whose entries are partly elsewhere. */
const PARTIAL = ['link', 'sdir'];
const NOT_ASCII = /[^\0-\x7f]/;

const toPath = (name: string) => (NOT_ASCII.test(name) ? decodePath(Buffer.from(name, 'latin1')) : name);
const toName = (path: string) => (NOT_ASCII.test(path) ? encodePath(path).toString('latin1') : path);

export const sameVersion = (a: Version | undefined, b: Version | undefined): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

/** The entries of an index file (gitformat-index, versions 2 to 4), read without starting git. */
export class IndexFile {
  /** One character for each byte, so that they compare in git's order. */
  private readonly names: string[] = [];
  private readonly offsets: number[] = [];
  readonly isPartial: boolean = false;

  constructor(
    private readonly bytes: Buffer,
    private readonly idBytes: number,
  ) {
    if (!bytes.length) return;
    const version = bytes.readUInt32BE(4);
    if (bytes.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4) throw new RangeError('unknown format');
    let at = HEADER_BYTES;
    for (let left = bytes.readUInt32BE(8); left > 0; left--) at = this.readEntry(at, version);
    for (; at < bytes.length - idBytes; at += 8 + bytes.readUInt32BE(at + 4)) {
      this.isPartial ||= PARTIAL.includes(bytes.toString('latin1', at, at + 4));
    }
  }

  entries(path: string): IndexEntry[] {
    const name = toName(path);
    const entries: IndexEntry[] = [];
    for (let at = this.position(name); this.names[at] === name; at++) entries.push(this.entryAt(at));
    return entries;
  }

  /** Undefined for a path that is absent, in conflict or only announced. */
  version(path: string): IndexEntry | undefined {
    return this.entries(path).find(({ stage, flags }) => !stage && !flags.includes('intent-to-add'));
  }

  has(path: string): boolean {
    const name = toName(path);
    return this.names[this.position(name)] === name;
  }

  hasFolder(path: string): boolean {
    const prefix = `${toName(path)}/`;
    return this.names[this.position(prefix)]?.startsWith(prefix) ?? false;
  }

  submodules(): string[] {
    return this.names.filter((_name, at) => this.entryAt(at).mode === SUBMODULE_MODE).map(toPath);
  }

  conflicts(): string[] {
    return this.pathsWith(STAGE_BITS);
  }

  flagged(flag: IndexFlag): string[] {
    return this.pathsWith(INDEX_FLAGS[flag]);
  }

  /** The paths whose entries differ, leaving aside what git only caches about the files. */
  differences(other: IndexFile): string[] {
    if (other === this) return [];
    const differing = new Set<string>();
    for (let [mine, theirs] = [0, 0]; ; ) {
      const [a, b] = [this.names[mine], other.names[theirs]];
      if (a !== undefined && (b === undefined || a < b)) {
        differing.add(a);
        mine++;
      } else if (b === undefined) return [...differing].map(toPath);
      else {
        if (a !== b || !this.sameEntry(mine, other, theirs)) differing.add(b);
        if (a === b) mine++;
        theirs++;
      }
    }
  }

  private pathsWith(bits: number): string[] {
    return [...new Set(this.names.filter((_name, at) => this.flagsAt(at) & bits))].map(toPath);
  }

  private readEntry(start: number, version: number): number {
    const { bytes } = this;
    const flagsAt = start + ID_AT + this.idBytes;
    let nameAt = flagsAt + (bytes.readUInt16BE(flagsAt) & HAS_MORE_FLAGS ? 4 : 2);
    let prefix = '';
    if (version === 4) {
      // A name is the one before it, less a number of bytes, plus its own ending.
      let dropped = bytes.readUInt8(nameAt) & 0x7f;
      while (bytes.readUInt8(nameAt++) & 0x80) dropped = ((dropped + 1) << 7) | (bytes.readUInt8(nameAt) & 0x7f);
      const previous = this.names.at(-1) ?? '';
      prefix = previous.slice(0, previous.length - dropped);
    }
    const nameEnd = bytes.indexOf(0, nameAt);
    if (nameEnd < 0 || prefix.length > MAX_NAME_BYTES) throw new RangeError('a name is cut short or too long');
    this.names.push(prefix + bytes.toString('latin1', nameAt, nameEnd));
    this.offsets.push(start);
    return version === 4 ? nameEnd + 1 : start + ((nameEnd - start + 8) & ~7);
  }

  private position(name: string): number {
    let [low, high] = [0, this.names.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.names[middle] ?? '') < name) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Both flag words as one number, without the name's length and the bit that announces the second word. */
  private flagsAt(position: number): number {
    const at = (this.offsets[position] ?? 0) + ID_AT + this.idBytes;
    const first = this.bytes.readUInt16BE(at);
    return ((first & 0xb000) << 16) | (first & HAS_MORE_FLAGS ? this.bytes.readUInt16BE(at + 2) : 0);
  }

  private entryAt(position: number): IndexEntry {
    const start = this.offsets[position] ?? 0;
    const flags = this.flagsAt(position);
    return {
      mode: this.bytes.readUInt32BE(start + MODE_AT).toString(8),
      id: this.bytes.toString('hex', start + ID_AT, start + ID_AT + this.idBytes),
      stage: (flags >> 28) & 3,
      flags: FLAG_NAMES.filter((flag) => flags & INDEX_FLAGS[flag]),
    };
  }

  private sameEntry(position: number, other: IndexFile, otherPosition: number): boolean {
    const [mine, theirs] = [this.offsets[position] ?? 0, other.offsets[otherPosition] ?? 0];
    const sameWord = (at: number) => this.bytes.readUInt32BE(mine + at) === other.bytes.readUInt32BE(theirs + at);
    for (let at = ID_AT; at < ID_AT + this.idBytes; at += 4) if (!sameWord(at)) return false;
    return sameWord(MODE_AT) && this.flagsAt(position) === other.flagsAt(otherPosition);
  }
}
