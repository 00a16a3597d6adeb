import { crc32 } from 'node:zlib';
import { STATUSES, type Status } from '../status';
import type { CallFilter } from './filter';

const CAPACITY = 4096;

const FIELDS = ['branch', 'remote', 'repo', 'agent', 'decidedBy', 'tool', 'status', 'actionClass'] as const;
export type Field = (typeof FIELDS)[number];

/** `decidedBy` has one name on each line. */
export type IndexedCall = Record<Field, string | null> & { seq: number; createdAt: number; decidedAt: number | null };

/** Six bits for each name, so that the names of all who decided a call fit in one number. */
function bitsOf(name: string): number {
  const hash = crc32(name);
  let bits = 0;
  for (let shift = 0; shift < 30; shift += 5) bits |= 1 << ((hash >>> shift) & 31);
  return bits;
}

/** Hashes take the same room however many different values there are. Two values may share one. */
function codeOf(field: Field, value: string | null): number {
  if (value === null) return 0;
  if (field === 'status') return STATUSES.indexOf(value as Status);
  return field === 'decidedBy' ? value.split('\n').reduce((bits, name) => bits | bitsOf(name), 0) : crc32(value) | 0;
}

export function conditionsOf(filter: CallFilter) {
  const codes = FIELDS.flatMap((field) => {
    const value = filter[field];
    if (!value) return [];
    const code = codeOf(field, value);
    return [{ field, code, mask: field === 'decidedBy' ? code : -1 }];
  });
  return { codes, from: filter.from ? Date.parse(filter.from) : 0, to: filter.to ? Date.parse(filter.to) : Infinity };
}
export type Conditions = ReturnType<typeof conditionsOf>;

const EVERY_ROW = Uint16Array.from({ length: CAPACITY }, (_, row) => row);
const selected = new Uint16Array(CAPACITY);

/** Some thousands of calls in order of `seq`, a column for each thing that can be filtered or charted. */
export class Segment {
  readonly seqs = new Int32Array(CAPACITY);
  readonly createdAt = new Float64Array(CAPACITY);
  /** Milliseconds until a person decided; NaN if nobody did. */
  readonly waited = new Float32Array(CAPACITY);
  readonly codes = Object.fromEntries(FIELDS.map((field) => [field, new Int32Array(CAPACITY)])) as Record<
    Field,
    Int32Array
  >;
  size = 0;
  earliest = Infinity;
  latest = -Infinity;

  constructor(readonly firstSeq: number) {}

  get isFull(): boolean {
    return this.size === CAPACITY;
  }

  append(call: IndexedCall): void {
    this.write(this.size++, call);
    this.earliest = Math.min(this.earliest, call.createdAt);
    this.latest = Math.max(this.latest, call.createdAt);
  }

  update(call: IndexedCall): void {
    const row = this.seqs.lastIndexOf(call.seq, this.size - 1);
    if (row >= 0) this.write(row, call);
  }

  /** The rows that meet the conditions, in order. The next call overwrites the answer. */
  select({ codes, from, to }: Conditions): Uint16Array {
    if (this.latest < from || this.earliest > to) return selected.subarray(0, 0);
    let rows = EVERY_ROW.subarray(0, this.size);
    for (const { field, code, mask } of codes) rows = withCode(rows, this.codes[field], code, mask);
    if (this.earliest >= from && this.latest <= to) return rows;
    return rows.filter((row) => (this.createdAt[row] as number) >= from && (this.createdAt[row] as number) <= to);
  }

  private write(row: number, call: IndexedCall): void {
    this.seqs[row] = call.seq;
    this.createdAt[row] = call.createdAt;
    this.waited[row] = (call.decidedAt ?? Number.NaN) - call.createdAt;
    for (const field of FIELDS) this.codes[field][row] = codeOf(field, call[field]);
  }
}

/** Has no branch for the processor to guess, which makes it about a nanosecond a row whatever the data. */
function withCode(rows: Uint16Array, column: Int32Array, code: number, mask: number) {
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as number;
    selected[count] = row;
    count += Number(((column[row] as number) & mask) === code);
  }
  return selected.subarray(0, count);
}
