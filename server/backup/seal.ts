import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { appendFile, stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { SetupError } from '../errors';

// A backup is an SQLite file followed by one line with its hash, since SQLite itself notices little damage.
const LABEL = '\ncountersign-backup sha256:';
const SEAL_LENGTH = LABEL.length + 65;

async function sealOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return `${LABEL}${hash.digest('hex')}\n`;
}

export async function seal(file: string): Promise<void> {
  await appendFile(file, await sealOf(file), { flush: true });
}

/** Writes the SQLite file that a backup holds to `target`, and checks it. */
export async function unseal(backup: string, target: string): Promise<void> {
  const found = await stat(backup).catch(() => undefined);
  if (!found?.isFile()) throw new SetupError(`There is no file ${backup}.`);
  const length = found.size - SEAL_LENGTH;
  const expected = length > 0 ? await text(createReadStream(backup, { start: length })) : '';
  if (!expected.startsWith(LABEL)) throw new SetupError(`${backup} is not a Countersign backup, or it is cut short.`);
  await pipeline(
    createReadStream(backup, { end: length - 1 }),
    createWriteStream(target, { mode: 0o600, flush: true }),
  );
  if ((await sealOf(target)) !== expected)
    throw new SetupError(`${backup} is damaged: it does not match its checksum.`);
}
