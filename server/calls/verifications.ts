import { signHead } from '../audit/checkpoints';
import type { Actor } from '../audit/event';
import { lastEventOf } from '../audit/event-list';
import { asFault, Fault } from '../audit/fault';
import type { AuditLog } from '../audit/log';
import { type KeyLocation, lacksSigningKey } from '../audit/signing-key';
import type { Verdict } from '../audit/verdict';
import { verifyDatabase } from './verify';

const VERIFIED = 'log.verified';

const running = new WeakMap<AuditLog, Promise<Verdict>>();

/** Verifies the log and records the verdict in it. Whoever asks while one is running shares that one. */
export function runVerification(log: AuditLog, location: KeyLocation, actor: Actor): Promise<Verdict> {
  async function run() {
    // A log that cannot be signed fails below, with a more exact place.
    await signHead(log, location).catch(asFault);
    const verdict = await verifyDatabase(log, location);
    await log.write((transaction) => transaction.append({ type: VERIFIED, actor, data: { ...verdict } }));
    return verdict;
  }
  const verdict = running.get(log) ?? run().finally(() => running.delete(log));
  running.set(log, verdict);
  return verdict;
}

export async function verificationState(log: AuditLog, location: KeyLocation) {
  const signed = await signHead(log, location).catch(asFault);
  const event = await lastEventOf(log.queries, VERIFIED);
  return {
    checkpoint: signed instanceof Fault ? null : signed,
    /** Why the log is no longer being signed. */
    unsigned: signed instanceof Fault ? signed.message : null,
    hasKey: !lacksSigningKey(location),
    isRunning: running.has(log),
    last: event?.at ? { ...(event.data as unknown as Verdict), at: event.at, by: event.actor?.name ?? '' } : null,
  };
}
