import path from 'node:path';
import { Command } from 'commander';
import { addStorageOptions, withLog } from './options';
import { printError } from './terminal';

export const command = addStorageOptions(new Command('backup'))
  .description('Save the database, the signing key and the undo data to one file; the server may be running')
  .argument('<file>', 'a new file; it holds the private key, and only you can read it')
  .action(async (file: string) => {
    const { backUp } = await import('../backup/backup');
    await withLog(command, (log, _actor, settings) => backUp(log, settings, path.resolve(file)));
    printError(`Saved ${path.resolve(file)}. It holds the signing key: keep it as safe as the data folder.`);
  });
