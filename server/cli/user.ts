import { Argument, Command, Option } from 'commander';
import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { Transaction } from '../audit/transaction';
import { hashPassword, passwordSchema } from '../auth/passwords';
import { changeRole, listPeople, setDisabled } from '../auth/people';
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

const change = <Result>(work: (transaction: Transaction, actor: Actor) => Promise<Result>) =>
  withLog(command, (log, actor) => log.write((transaction) => work(transaction, actor)));

command
  .command('add')
  .description('Add a person; the password comes from a prompt or COUNTERSIGN_PASSWORD')
  .argument('<email>', 'what they sign in with', parseEmail)
  .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).makeOptionMandatory())
  .action(async (email: string, { role }: { role: Role }) => {
    const passwordHash = await newPasswordHash();
    await change((transaction, actor) => addUser(transaction, actor, { email, role, passwordHash }));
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
    print(await change((transaction, actor) => issuePersonalToken(transaction, actor, { email, days })));
  });

command
  .command('password')
  .description('Set a password, from a prompt or COUNTERSIGN_PASSWORD, and sign the person out everywhere')
  .argument('<email>', 'whose password it is', parseEmail)
  .action(async (email: string) => {
    const passwordHash = await newPasswordHash();
    await change((transaction, actor) => setPassword(transaction, actor, email, passwordHash));
    printError(`Changed the password of ${email}.`);
  });

command
  .command('list')
  .description('List everybody, with role and state')
  .action(async () => {
    for (const { email, role, state } of await withLog(command, (log) => listPeople(log.queries))) {
      print([email, role ?? 'no role', state].join('\t'));
    }
  });

command
  .command('role')
  .description("Change a person's role")
  .argument('<email>', 'whose role it is', parseEmail)
  .addArgument(new Argument('<role>', 'what they may do').choices(ROLES))
  .action(async (email: string, role: Role) => {
    await change((transaction, actor) => changeRole(transaction, actor, email, role));
    printError(`${email} is now ${role}.`);
  });

command
  .command('disable')
  .description('Keep a person from signing in, and end their sessions and tokens')
  .argument('<email>', 'who is disabled', parseEmail)
  .action(async (email: string) => {
    await change((transaction, actor) => setDisabled(transaction, actor, email, true));
    printError(`Disabled ${email}.`);
  });

command
  .command('enable')
  .description('Let a disabled person sign in again')
  .argument('<email>', 'who is enabled', parseEmail)
  .action(async (email: string) => {
    await change((transaction, actor) => setDisabled(transaction, actor, email, false));
    printError(`Enabled ${email}.`);
  });
