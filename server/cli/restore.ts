import path from 'node:path';
import { Command } from 'commander';
import { storageSchema } from '../settings';
import { addStorageOptions, cliActor, readSettings } from './options';
import { printError } from './terminal';

export const command = addStorageOptions(new Command('restore'))
  .description('Replace the data with a backup; unfinished calls are cancelled, and tokens and sign-ins revoked')
  .argument('<file>', 'a file that "countersign backup" wrote, from either kind of database')
  .action(async (file: string) => {
    const { restore } = await import('../backup/restore');
    const done = await restore(readSettings(command, storageSchema), path.resolve(file), cliActor());
    printError(`Restored the backup of ${done.at}, with ${done.events} events.`);
    printError(`Unfinished calls ended: ${done.callsEnded}. Tokens and sign-ins revoked: ${done.tokensRevoked}.`);
    printError(
      'Give each agent a new token with "countersign agent add NAME". People and passwords are as they were then.',
    );
    if (done.aside) printError(`What was here before is kept in ${done.aside}.`);
    if (done.fault) throw new Error(`The restored log does not verify. ${done.fault.message}`);
  });
