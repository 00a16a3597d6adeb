import { existsSync } from 'node:fs';
import os from 'node:os';
import { SetupError } from '../errors';
import { writeDurably } from './durable-file';
import type { AuditLog } from './log';
import {
  type KeyLocation,
  lacksSigningKey,
  loadSigningKey,
  publicPem,
  recordedKeyFile,
  signingKeyFile,
} from './signing-key';

/** Hosts on one database sign with one key: that of the first to come. A later one without it makes none of its own. */
export async function agreeOnKey(log: AuditLog, location: KeyLocation): Promise<void> {
  const recorded =
    (await log.queries.sharedKey.findFirst()) ??
    (await log.write(async ({ queries }) => {
      const first = await queries.sharedKey.findFirst();
      if (first) return first;
      const pem = publicPem(await loadSigningKey(location));
      return queries.sharedKey.create({ data: { pem, origin: `${signingKeyFile(location)} on ${os.hostname()}` } });
    }));
  if (!existsSync(signingKeyFile(location))) await writeDurably(recordedKeyFile(location), recorded.pem, 'replace');
}

/** Says how to get the key if this host lacks it, and throws if it has another. */
export async function keyAdvice(log: AuditLog, location: KeyLocation): Promise<string | undefined> {
  const recorded = log.database.peers && (await log.queries.sharedKey.findFirst());
  if (!recorded) return undefined;
  const file = signingKeyFile(location);
  const advice = `Copy ${recorded.origin} to ${file}`;
  if (lacksSigningKey(location)) return `${advice}, and restart.`;
  if (publicPem(await loadSigningKey(location)) === recorded.pem) return undefined;
  throw new SetupError(`All hosts sign the log with one key, and ${file} is another. ${advice}.`);
}
