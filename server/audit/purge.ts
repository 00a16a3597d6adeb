import type { Queries } from '../db/database';
import type { Actor } from './event';
import { lastEventOf } from './event-list';
import type { AuditLog } from './log';
import { rangesOf } from './pages';

const PURGED = 'log.purged';

/** Attachments stored before this time may be missing. Empty if nothing was ever purged. */
export async function purgedBefore(queries: Queries): Promise<string> {
  return String((await lastEventOf(queries, PURGED))?.data?.before ?? '');
}

/** Deletes the diffs and output stored before `cutoff`. The log says so first, so that their absence is no fault. */
export async function purgeAttachments(log: AuditLog, actor: Actor, cutoff: Date, signal?: AbortSignal): Promise<void> {
  const oldest = await log.queries.attachment.findFirst({ orderBy: { id: 'asc' }, select: { createdAt: true } });
  if (!oldest || oldest.createdAt >= cutoff) return;
  await log.write(async (transaction) => {
    const before = cutoff.toISOString();
    if (before > (await purgedBefore(transaction.queries)))
      transaction.append({ type: PURGED, actor, data: { before } });
  });
  for await (const id of rangesOf(log.queries, 'attachments')) {
    const where = { id, createdAt: { lt: cutoff } };
    const { count } = await log.write(({ queries }) => queries.attachment.deleteMany({ where }));
    if (count === 0 || signal?.aborted) return;
  }
}
