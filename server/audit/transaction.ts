import type { Queries } from '../db/database';
import type { HotTable, HotTables, Rows } from '../db/rows';
import { sha256 } from '../json';
import { type AuditEvent, chain, type EventDraft, type Head } from './event';

/** A change of state and the events that tell of it. They commit together or not at all. */
export class Transaction {
  readonly events: AuditEvent[] = [];
  private readonly batches = new Map<HotTable, HotTables[HotTable][]>();

  constructor(
    readonly queries: Queries,
    readonly rows: Rows,
    private head: Head,
    readonly now = new Date(),
  ) {}

  /** The only way into the log. */
  append(draft: EventDraft): AuditEvent {
    const { event, row } = chain(this.head, draft, this.now);
    this.head = event;
    this.events.push(event);
    this.defer('events', row);
    return event;
  }

  /** Stores text beside the chain and returns the hash for an event to name. The caller has masked its secrets. */
  attach(content: string): string {
    const hash = sha256(content);
    this.defer('attachments', { hash, content, createdAt: this.now });
    return hash;
  }

  /** Writes `row` just before the commit, together with the others for its table. */
  defer<Table extends HotTable>(table: Table, row: HotTables[Table]): void {
    const rows = this.batches.get(table);
    if (rows) rows.push(row);
    else this.batches.set(table, [row]);
  }

  async flush(): Promise<void> {
    for (const [table, rows] of this.batches) await this.rows.insert(table, rows);
  }
}
