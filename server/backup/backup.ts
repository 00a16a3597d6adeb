import { copyFile, mkdtemp, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import Libsql from 'libsql';
import { version } from '../../package.json';
import { latestCheckpoint } from '../audit/checkpoint-files';
import { signHead } from '../audit/checkpoints';
import type { AuditLog } from '../audit/log';
import { lacksSigningKey, signingKeyFile } from '../audit/signing-key';
import { messageOf, SetupError } from '../errors';
import { undoFolder } from '../git/snapshots/archive';
import type { StorageSettings } from '../settings';
import { MANIFEST } from './layout';
import { FilePacker } from './packed-files';
import { seal } from './seal';

/** Writes the database, the key, a checkpoint and the undo data to one file, whole or not at all. Servers may run. */
export async function backUp(log: AuditLog, settings: StorageSettings, file: string): Promise<void> {
  if (log.head.seq === 0) throw new SetupError(`There is nothing to back up in ${settings.data}. Is --data right?`);
  if ((await stat(file).catch(() => undefined))?.size) throw new SetupError(`${file} exists. Choose a new name.`);
  if (lacksSigningKey(settings))
    throw new SetupError('This host lacks the signing key, which a backup must hold. Back up on a host that has it.');
  let scratch: string | undefined;
  try {
    scratch = await mkdtemp(path.join(path.dirname(file), '.countersign-backup-'));
    const draft = path.join(scratch, 'backup.db');
    // A log that fails its check cannot be signed, and is worth saving all the more.
    await signHead(log, settings).catch(() => {});
    // In this order, the checkpoint is never ahead of the database, and each call in it has its undo data.
    const manifest = { version, at: new Date(), checkpoint: await latestCheckpoint(settings.data) };
    await snapshot(log, settings, draft);
    await addFiles(draft, settings, manifest);
    await seal(draft);
    await rename(draft, file);
  } catch (error) {
    throw new SetupError(`Cannot write the backup ${file} (${messageOf(error).trim().split('\n').at(-1)}).`);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

async function snapshot(log: AuditLog, { databaseUrl }: StorageSettings, target: string): Promise<void> {
  if (databaseUrl) {
    // The driver may keep a closed file open, and with it a write-ahead log; the copy has neither.
    await (await import('./transfer')).snapshotPostgres(databaseUrl, `${target}.filled`);
    return copyFile(`${target}.filled`, target);
  }
  await writeFile(target, '', { mode: 0o600 });
  await log.queries.$executeRaw`VACUUM INTO ${target}`;
}

async function addFiles(draft: string, settings: StorageSettings, manifest: object): Promise<void> {
  const sqlite = new Libsql(draft);
  try {
    sqlite.exec('PRAGMA journal_mode = OFF; BEGIN');
    const packer = new FilePacker(sqlite);
    packer.addText(MANIFEST, JSON.stringify(manifest));
    packer.addText(signingKeyFile({ data: '' }), await readFile(signingKeyFile(settings), 'utf8'));
    await packer.add(undoFolder(''), undoFolder(settings.data));
    sqlite.exec('COMMIT');
  } finally {
    sqlite.close();
  }
}
