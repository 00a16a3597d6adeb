import type { Queries } from '../db/database';
import { sha256 } from '../json';

/** Null once it has been purged, or if it is no longer what the event named. */
export async function readAttachment(queries: Queries, hash: string | null): Promise<string | null> {
  if (!hash) return null;
  const row = await queries.attachment.findFirst({ where: { hash }, select: { content: true } });
  return row && sha256(row.content) === hash ? row.content : null;
}
