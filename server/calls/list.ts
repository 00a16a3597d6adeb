import { z } from 'zod';
import type { Database } from '../db/database';
import { actionClassSchema } from '../tools/plan';
import { type CallRecord, columnText, recordOf, searchForm } from './record';
import { STATUSES } from './status';

const text = z.string().max(4096).transform(columnText).optional();

export const callFilterSchema = z.object({
  status: z.enum(STATUSES).optional(),
  tool: text,
  actionClass: actionClassSchema.optional(),
  agent: text,
  repo: text,
  branch: text,
  remote: text,
  decidedBy: text,
  q: text,
  from: z.iso.datetime({ offset: true }).optional(),
  to: z.iso.datetime({ offset: true }).optional(),
});
export type CallFilter = z.infer<typeof callFilterSchema>;

export const callListSchema = callFilterSchema.extend({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,10}$/)
    .nullish(),
});

/** Newest first. */
export async function listCalls(
  { client }: Database,
  { limit, cursor, q, from, to, decidedBy, ...columns }: z.infer<typeof callListSchema>,
): Promise<{ items: CallRecord[]; nextCursor: string | null }> {
  const decided = decidedBy ? await client.decider.findMany({ where: { by: decidedBy } }) : undefined;
  const rows = await client.call.findMany({
    where: {
      ...columns,
      seq: { lt: cursor ? Number(cursor) : undefined, in: decided?.map(({ callSeq }) => callSeq) },
      createdAt: { gte: from, lte: to },
      searchText: q ? { contains: searchForm(q) } : undefined,
    },
    orderBy: { seq: 'desc' },
    take: limit + 1,
    select: { state: true },
  });
  const items = rows.slice(0, limit).map(recordOf);
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)?.seq) : null };
}
