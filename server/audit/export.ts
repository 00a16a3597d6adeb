import { latestCheckpoint } from './checkpoint-files';
import { signHead } from './checkpoints';
import { asFault, Fault } from './fault';
import type { AuditLog } from './log';
import { eventPages, type StoredEvent } from './pages';
import type { KeyLocation } from './signing-key';

/** The body as it was hashed, with the hash as its last member. */
export const lineOf = ({ body, hash }: StoredEvent): string => `${body.slice(0, -1)},"hash":"${hash}"}\n`;

/**
 * Every event, and then the checkpoint that covers them. A log that cannot be signed is still exported, as evidence:
 * it ends with the checkpoint that it contradicts, and the fault is the generator's result.
 */
export async function* exportLog(log: AuditLog, location: KeyLocation): AsyncGenerator<string, Fault | undefined> {
  const signed = await signHead(log, location).catch(asFault);
  const fault = signed instanceof Fault ? signed : undefined;
  const lte = signed instanceof Fault ? log.head.seq : signed.size;
  for await (const rows of eventPages(log.database, { lte })) yield rows.map(lineOf).join('');
  const checkpoint = fault ? await latestCheckpoint(location.data).catch(() => undefined) : signed;
  if (checkpoint) yield `${JSON.stringify(checkpoint)}\n`;
  return fault;
}
