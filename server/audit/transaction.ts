import type { Queries } from '../db/database';
import { sha256 } from '../json';
import { type AuditEvent, chain, type EventDraft, type EventRow, type Head } from './event';

export type BatchWriter<Row> = (queries: Queries, rows: Row[]) => Promise<unknown>;

const insertEvents: BatchWriter<EventRow> = (queries, data) => queries.auditEvent.createMany({ data });

const insertAttachments: BatchWriter<{ hash: string; content: string; createdAt: Date }> = (queries, data) =>
  queries.attachment.createMany({ data });

/** A change of state and the events that tell of it. They commit together or not at all. */
export class Transaction {
  readonly events: AuditEvent[] = [];
  private readonly batches = new Map<BatchWriter<never>, unknown[]>();

  constructor(
    readonly queries: Queries,
    private head: Head,
    readonly now = new Date(),
  ) {}

  /** The only way into the log. */
  append(draft: EventDraft): AuditEvent {
    const { event, row } = chain(this.head, draft, this.now);
    this.head = event;
    this.events.push(event);
    this.defer(insertEvents, row);
    return event;
  }

  /** Stores text beside the chain and returns the hash for an event to name. The caller has masked its secrets. */
  attach(content: string): string {
    const hash = sha256(content);
    this.defer(insertAttachments, { hash, content, createdAt: this.now });
    return hash;
  }

  /** Writes `row` just before the commit, in one statement with the others for the same writer. */
  defer<Row>(writer: BatchWriter<Row>, row: Row): void {
    const rows = this.batches.get(writer);
    if (rows) rows.push(row);
    else this.batches.set(writer, [row]);
  }

  async flush(): Promise<void> {
    for (const [writer, rows] of this.batches) await writer(this.queries, rows as never[]);
  }
}
