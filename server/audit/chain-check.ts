import { sha256 } from '../json';
import { type AuditEvent, EMPTY_HEAD, FORMAT_VERSION, type Head } from './event';
import { Fault } from './fault';
import type { StoredEvent } from './pages';
import type { LogState, Statement } from './statement';

/** Follows a chain event by event, and holds it against signed statements as it passes them. */
export class ChainCheck {
  /** The size of the largest statement that the chain has met. */
  signedSize: number;
  private readonly ahead: Statement[];

  /** The caller has checked the statements' signatures. */
  constructor(
    statements: Statement[],
    private head: Head = EMPTY_HEAD,
    private log = EMPTY_HEAD.hash,
  ) {
    this.ahead = statements.filter(({ size }) => size > head.seq).sort((a, b) => b.size - a.size);
    this.signedSize = head.seq;
  }

  get state(): LogState {
    return { log: this.log, size: this.head.seq, head: this.head.hash };
  }

  /** Takes the next event, whose own hash the caller has checked. */
  add({ v, seq, prev, hash }: AuditEvent): void {
    const expected = this.head.seq + 1;
    if (seq !== expected)
      throw new Fault(`Event ${expected} is missing or out of order: event ${seq} stands in its place.`, expected);
    if (v !== FORMAT_VERSION) throw new Fault(`Event ${seq} has format ${v}, which this version cannot read.`, seq);
    if (prev !== this.head.hash) {
      const first = Math.max(seq - 1, this.signedSize + 1);
      throw new Fault(`Event ${seq} does not follow from event ${seq - 1}: one of the two was changed.`, first);
    }
    this.head = { seq, hash };
    if (seq === 1) this.log = hash;
    while (this.ahead.at(-1)?.size === seq) this.meet(this.ahead.pop() as Statement);
  }

  /** Holds the chain so far against a statement that is meant to cover exactly that much. */
  meet(statement: Statement): void {
    const { type, size, head, log, at } = statement as Statement & { type: string };
    if (size > this.head.seq) throw cutShort(this.head.seq, statement);
    if (size < this.head.seq)
      throw new Fault(`Event ${size + 1} and those after it are not covered by the ${type} signed at ${at}.`, size + 1);
    if (head !== this.head.hash || log !== this.log) throw rewritten(Math.min(this.signedSize + 1, size), statement);
    this.signedSize = size;
  }

  finish(): void {
    const [largest] = this.ahead;
    if (largest) throw cutShort(this.head.seq, largest);
  }
}

export const cutShort = (last: number, { size, at }: Statement) =>
  new Fault(
    `Event ${last + 1} is missing: the log ends at event ${last}, but it had ${size} events when it was signed at ${at}. ` +
      'Its tail was cut, or an older copy was put back.',
    last + 1,
  );

export const rewritten = (first: number, { size, at }: Statement) =>
  new Fault(
    `${first === size ? `Event ${size} is not the one` : `Events ${first} to ${size} are not those`} signed at ${at}. ` +
      'The chain was recomputed after a change, or an older copy was put back and written to.',
    first,
  );

/** The event in a row of the database, if the row is true to itself. */
export function checkedEvent(row: StoredEvent): AuditEvent {
  const { seq, body, hash } = row;
  if (sha256(body) !== hash) throw new Fault(`Event ${seq} was changed: it does not match its hash.`, seq);
  const event = parseObject(body) as unknown as AuditEvent | undefined;
  if (!event) throw new Fault(`Event ${seq} is not a JSON object.`, seq);
  const differing =
    (event.seq !== seq && 'seq') ||
    (event.type !== row.type && 'type') ||
    ((event.callId ?? null) !== row.callId && 'callId') ||
    (Date.parse(event.at) !== row.at && 'at');
  if (differing)
    throw new Fault(`Event ${seq} was changed or moved: its ${differing} column differs from its body.`, seq);
  event.hash = hash;
  return event;
}

export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
