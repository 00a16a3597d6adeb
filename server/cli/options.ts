import os from 'node:os';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { AuditLog } from '../audit/log';
import { lacksSigningKey } from '../audit/signing-key';
import { messageOf, SetupError } from '../errors';
import { type StorageSettings, storageSchema } from '../settings';
import { describeIssues } from '../tools/params';
import { printError } from './terminal';

const flagOf = (key: string) => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const variableOf = (key: string) => `COUNTERSIGN_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
const isList = (schema: z.ZodType) => schema instanceof z.ZodDefault && schema.unwrap() instanceof z.ZodArray;

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Gives the command a flag for each setting. */
export function addSettings(command: Command, schema: z.ZodObject): Command {
  for (const [key, setting] of Object.entries<z.ZodType>(schema.shape)) {
    const fallback = setting.safeParse(undefined).data;
    const notes = [fallback !== undefined && `default: ${fallback}`, `env: ${variableOf(key)}`]
      .filter(Boolean)
      .join(', ');
    const option = new Option(`${flagOf(key)} <value>`, `${setting.description} (${notes})`);
    command.addOption(isList(setting) ? option.argParser(collect) : option);
  }
  return command;
}

/** A flag wins over its variable, and an empty variable counts as unset. */
export function readSettings<Schema extends z.ZodObject>(command: Command, schema: Schema): z.output<Schema> {
  const flags = command.optsWithGlobals();
  const values = Object.entries<z.ZodType>(schema.shape).map(([key, setting]) => {
    const variable = process.env[variableOf(key)] || (key === 'databaseUrl' && process.env.DATABASE_URL) || undefined;
    return [key, flags[key] ?? (isList(setting) ? variable?.split(path.delimiter).filter(Boolean) : variable)];
  });
  const parsed = schema.safeParse(Object.fromEntries(values));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path: [key], message }) => `${flagOf(String(key))} (${variableOf(String(key))}): ${message}`,
  );
  throw new SetupError(problems.join('; '));
}

export function parseArgument<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new SetupError(describeIssues(parsed.error));
}

export const addStorageOptions = (command: Command): Command =>
  addSettings(command, storageSchema).configureHelp({ showGlobalOptions: true });

export const cliActor = (): Actor => ({
  kind: 'cli',
  name: process.env.USER ?? `uid ${process.getuid?.()}@${os.hostname()}`,
});

/** Opens the data that the command's storage options name, whether or not a server is running on it. */
export async function withLog<Result>(
  command: Command,
  work: (log: AuditLog, actor: Actor, settings: StorageSettings) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings(command, storageSchema);
  const log = await (await import('../storage')).openLog(settings);
  try {
    const { seq } = log.head;
    const result = await work(log, cliActor(), settings);
    if (log.head.seq > seq && !lacksSigningKey(settings)) {
      const { signHead } = await import('../audit/checkpoints');
      // The change is made, and a token that it issued must still be printed.
      await signHead(log, settings).catch((error) => printError(`The audit log was not signed: ${messageOf(error)}`));
    }
    return result;
  } finally {
    await log.close();
  }
}
