import type { Attachment, AuditEvent, BranchTip, Call, Decider } from './generated/sqlite/client';

/** The tables that every call writes to or that take thousands of rows at once, with their rows as the Prisma models define them. */
export interface HotTables {
  events: AuditEvent;
  attachments: Omit<Attachment, 'id'>;
  calls: Call;
  deciders: Decider;
  branch_tips: BranchTip;
}

export type HotTable = keyof HotTables;

/** Plain statements in the open transaction. Built by Prisma's query compiler, they were 40% of a call's processor time. */
export interface Rows {
  insert<Table extends HotTable>(table: Table, rows: HotTables[Table][]): Promise<void>;
  /** Answers with the number of rows that equalled `where`. */
  update<Table extends HotTable>(
    table: Table,
    where: Partial<HotTables[Table]>,
    data: Partial<HotTables[Table]>,
  ): Promise<number>;
}
