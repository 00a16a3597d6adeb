import { Command, Option } from 'commander';
import { z } from 'zod';
import { hashPassword, passwordSchema } from '../auth/passwords';
import { ROLES, type Role } from '../auth/roles';
import { addUser, emailSchema, issuePersonalToken, setPassword } from '../auth/users';
import { SetupError } from '../errors';
import { addStorageOptions, parseArgument, withLog } from './options';
import { print, printError } from './terminal';

const parseEmail = (email: string) => parseArgument(emailSchema, email);

async function askPassword(): Promise<string> {
  if (!process.stdin.isTTY)
    throw new SetupError('There is no terminal to ask for a password. Set COUNTERSIGN_PASSWORD.');
  const { default: ask } = await import('@inquirer/password');
  const password = await ask({ message: 'Password', mask: true }, { output: process.stderr });
  if (password === (await ask({ message: 'Once more', mask: true }, { output: process.stderr }))) return password;
  throw new SetupError('The two passwords differ.');
}

const newPasswordHash = async () =>
  hashPassword(parseArgument(passwordSchema, process.env.COUNTERSIGN_PASSWORD || (await askPassword())));

export const command = addStorageOptions(new Command('user')).description('Manage the people who sign in');

command
  .command('add')
  .description('Add a person; the password comes from a prompt or COUNTERSIGN_PASSWORD')
  .argument('<email>', 'what they sign in with', parseEmail)
  .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).makeOptionMandatory())
  .action(async (email: string, { role }: { role: Role }) => {
    const passwordHash = await newPasswordHash();
    await withLog(command, (log, actor) =>
      log.write((transaction) => addUser(transaction, actor, { email, role, passwordHash })),
    );
    printError(`Added ${email} as ${role}.`);
  });

command
  .command('token')
  .description('Print a new personal token; earlier ones stay valid')
  .argument('<email>', 'whose token it is', parseEmail)
  .option('--days <days>', 'let it expire after this many days', (days) =>
    parseArgument(z.coerce.number().positive().max(3650), days),
  )
  .action(async (email: string, { days }: { days?: number }) => {
    const expiresAt = days ? new Date(Date.now() + days * 86_400_000) : undefined;
    print(
      await withLog(command, (log, actor) =>
        log.write((transaction) => issuePersonalToken(transaction, actor, { email, expiresAt })),
      ),
    );
  });

command
  .command('password')
  .description('Set a password, from a prompt or COUNTERSIGN_PASSWORD, and sign the person out everywhere')
  .argument('<email>', 'whose password it is', parseEmail)
  .action(async (email: string) => {
    const passwordHash = await newPasswordHash();
    await withLog(command, (log, actor) =>
      log.write((transaction) => setPassword(transaction, actor, email, passwordHash)),
    );
    printError(`Changed the password of ${email}.`);
  });
