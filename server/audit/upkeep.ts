import type { Logger } from '../logger';
import { repeat, type Stop } from '../repeat';
import type { Settings } from '../settings';
import { signHead } from './checkpoints';
import { asFault, Fault } from './fault';
import type { AuditLog } from './log';
import { purgeAttachments } from './purge';
import { lacksSigningKey } from './signing-key';

const CHECKPOINT_MS = 500;
const PURGE_MS = 3_600_000;
const DAY_MS = 86_400_000;

interface Upkept {
  log: AuditLog;
  logger: Logger;
  settings: Settings;
  node: string;
}

/** Keeps a checkpoint close behind the head, and purges old attachments. Stop it after everything else that writes. */
export function startAuditUpkeep({ log, logger, settings, node }: Upkept): Stop {
  const stopping = new AbortController();
  let handled: string | undefined;
  let reported = false;

  async function checkpoint(): Promise<void> {
    const { hash } = log.head;
    if (hash === handled || lacksSigningKey(settings)) return;
    const signed = await signHead(log, settings).catch(asFault);
    handled = hash;
    if (signed instanceof Fault && !reported)
      logger.error(`The audit log is no longer being signed. ${signed.message} Run "countersign audit verify".`);
    reported = signed instanceof Fault;
  }

  function purge(): Promise<void> {
    const cutoff = new Date(Math.max(0, Date.now() - settings.outputRetentionDays * DAY_MS));
    return purgeAttachments(log, { kind: 'system', name: node }, cutoff, stopping.signal);
  }

  const jobs = [
    repeat('signing a checkpoint', CHECKPOINT_MS, logger, checkpoint),
    repeat('purging old diffs and output', PURGE_MS, logger, purge),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(jobs.map((stop) => stop()));
    await checkpoint().catch((err) => logger.error({ err }, 'the last checkpoint could not be signed'));
  };
}
