import { count } from '../count';
import type { AuditEvent } from './event';
import { asFault } from './fault';
import { checkpointSchema } from './statement';

export interface Verdict {
  /** The first thing that is wrong. */
  fault: { message: string; seq: number | null } | null;
  /** What was found to hold, in a sentence. Empty if there is a fault. */
  summary: string;
  /** What the reader should know either way, such as a restore. */
  notes: string[];
}

/** `check` resolves with the summary, or throws a `Fault`. */
export async function verdictOf(check: (notes: string[]) => Promise<string>): Promise<Verdict> {
  const notes: string[] = [];
  try {
    return { fault: null, summary: await check(notes), notes };
  } catch (error) {
    const { message, seq } = asFault(error);
    return { fault: { message, seq }, summary: '', notes };
  }
}

export function restoreNote({ seq, at, actor, data }: AuditEvent): string {
  const { data: replaced } = checkpointSchema.safeParse(data?.replaced);
  const before = replaced ? ` The log that it replaced had ${count(replaced.size, 'event')}.` : '';
  return `Event ${seq}: ${actor?.name} restored the log from a backup of ${count(seq - 1, 'event')} at ${at}.${before}`;
}
