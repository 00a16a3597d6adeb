import type { Queries } from '../db/database';
import { sha256 } from '../json';
import type { AuditEvent } from './event';
import { Fault } from './fault';
import { rangesOf } from './pages';
import { purgedBefore } from './purge';

/** The hash under which the first changed attachment is stored. */
export async function firstChangedAttachment(queries: Queries): Promise<string | undefined> {
  for await (const id of rangesOf(queries, 'attachments')) {
    const select = { hash: true, content: true };
    const rows = await queries.attachment.findMany({ where: { id }, orderBy: { id: 'asc' }, select });
    const changed = rows.find(({ hash, content }) => sha256(content) !== hash);
    if (changed) return changed.hash;
  }
}

/** Each diff and output that the events name must be there, unless the log says that it was purged. */
export async function checkAttachments(queries: Queries, events: AuditEvent[], changed?: string): Promise<void> {
  const named: { event: AuditEvent; what: string; hash: string }[] = [];
  for (const event of events) {
    const { evidenceHash, outputHash } = event.data ?? {};
    if (typeof evidenceHash === 'string') named.push({ event, what: 'diff', hash: evidenceHash });
    if (typeof outputHash === 'string') named.push({ event, what: 'output', hash: outputHash });
  }
  if (named.length === 0) return;
  const present = await storedAmong(queries, [...new Set(named.map(({ hash }) => hash))]);
  // Read second, since a purge is recorded before it deletes.
  const purged = named.every(({ hash }) => present.has(hash)) ? '' : await purgedBefore(queries);
  for (const { event, what, hash } of named) {
    const problem = hash === changed ? 'was changed' : !present.has(hash) && event.at >= purged && 'is missing';
    if (problem) throw new Fault(`Event ${event.seq}: its ${what} (attachment ${hash}) ${problem}.`, event.seq);
  }
}

/** Asks whether each exists rather than for its rows: one common output is stored thousands of times. */
async function storedAmong(queries: Queries, hashes: string[]): Promise<Set<string>> {
  const rows = await queries.$queryRawUnsafe<{ hash: string }[]>(
    `SELECT column1 AS hash FROM (VALUES ${hashes.map((_, index) => `($${index + 1})`).join()}) AS named
     WHERE (SELECT 1 FROM attachments WHERE attachments.hash = column1 LIMIT 1) = 1`,
    ...hashes,
  );
  return new Set(rows.map(({ hash }) => hash));
}
