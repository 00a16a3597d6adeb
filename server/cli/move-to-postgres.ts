import { Command } from 'commander';
import { SetupError } from '../errors';
import { storageSchema } from '../settings';
import { addStorageOptions, readSettings } from './options';
import { printError } from './terminal';

export const command = addStorageOptions(new Command('move-to-postgres'))
  .description('Move a stopped install from SQLite to an empty PostgreSQL database, with its tokens, calls and log')
  .argument('[url]', 'the database, if DATABASE_URL does not name it')
  .action(async (url: string | undefined) => {
    if (url) command.setOptionValue('databaseUrl', url);
    const { databaseUrl, ...settings } = readSettings(command, storageSchema);
    if (!databaseUrl) throw new SetupError('Name the PostgreSQL database with DATABASE_URL or --database-url.');
    await (await import('../backup/move')).moveToPostgres({ ...settings, databaseUrl });
    printError('Moved. From now on, set DATABASE_URL for the server and for every command.');
  });
