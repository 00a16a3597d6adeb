import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { readGivenCheckpoints } from '../audit/given-checkpoints';
import type { AuditLog } from '../audit/log';
import { loadPublicKey, publicPem, readPublicKey } from '../audit/signing-key';
import { verifyFile } from '../audit/verify-file';
import { callFilterSchema } from '../calls/lookup/filter';
import { exportAudit, formatSchema } from '../calls/reports/export';
import { verifyDatabase } from '../calls/verify';
import { SetupError } from '../errors';
import { type StorageSettings, storageSchema } from '../settings';
import { addStorageOptions, collect, parseArgument, readSettings, withLog } from './options';
import { print, printError } from './terminal';

export const command = addStorageOptions(new Command('audit')).description('Export and verify the audit log');

/** Opening a mistyped folder would make an empty log there, and that one verifies. */
async function withExistingLog<Result>(work: (log: AuditLog, settings: StorageSettings) => Promise<Result>) {
  const { data, databaseUrl } = readSettings(command, storageSchema);
  if (!databaseUrl && !existsSync((await import('../db/sqlite')).sqliteFile(data)))
    throw new SetupError(`There is no database in ${data}. Name the data folder with --data.`);
  return withLog(command, (log, _actor, settings) => work(log, settings));
}

command
  .command('key')
  .description('Print the public key that signs the log, as PEM')
  .action(async () => {
    const settings = readSettings(command, storageSchema);
    // Opening a shared database tells a host without the key which one the others use.
    if (settings.databaseUrl) await withLog(command, async () => {});
    print(publicPem(await loadPublicKey(settings)).trim());
  });

const exportSchema = callFilterSchema.extend({ format: formatSchema });

const exportCommand = command
  .command('export')
  .description('Print the whole log and its checkpoint, or, with a filter or as CSV, a signed report')
  .action(async (options: object) => {
    const { format, ...filter } = parseArgument(exportSchema, options);
    const fault = await withExistingLog(async (log, settings) => {
      const pieces = exportAudit(log, settings, format, filter);
      for (let next = await pieces.next(); ; next = await pieces.next()) {
        if (next.done) return next.value;
        if (!process.stdout.write(next.value)) await once(process.stdout, 'drain');
      }
    });
    if (!fault) return;
    printError(`The export is not signed. ${fault.message}`);
    process.exitCode = 1;
  });
for (const [name, { description }] of Object.entries(exportSchema.shape))
  exportCommand.option(`--${name.replace(/[A-Z]/g, '-$&').toLowerCase()} <value>`, description);

command
  .command('verify')
  .description('Verify the database, or an exported file alone; exit 1 names the first fault')
  .argument('[file]', 'an export, JSONL or CSV')
  .option('--key <pem-file>', 'the public key that must have signed it')
  .option('--checkpoint <file>', 'a checkpoint or earlier export that the log must extend; repeatable', collect)
  .action(async (file: string | undefined, options: { key?: string; checkpoint?: string[] }) => {
    const anchors = {
      key: options.key === undefined ? undefined : await readPublicKey(options.key),
      checkpoints: (await Promise.all((options.checkpoint ?? []).map(readGivenCheckpoints))).flat(),
    };
    const { fault, summary, notes } = await (file === undefined
      ? withExistingLog((log, settings) => verifyDatabase(log, settings, anchors))
      : verifyFile(file, anchors));
    if (fault) printError(`Verification failed. ${fault.message}`);
    else print(`Verified ${summary}`);
    for (const note of notes) print(note);
    process.exitCode = fault ? 1 : 0;
  });
