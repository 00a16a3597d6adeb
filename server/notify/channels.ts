import { randomBytes, randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Actor } from '../audit/event';
import type { AuditLog } from '../audit/log';
import type { KeyLocation } from '../audit/signing-key';
import type { Transaction } from '../audit/transaction';
import type { Person } from '../auth/principal';
import { labelSchema } from '../auth/tokens';
import { writeAs } from '../auth/users';
import type { Queries } from '../db/database';
import type { Channel } from '../db/generated/sqlite/client';
import { Refusal } from '../errors';
import type { Logger } from '../logger';
import { KINDS } from './format';
import { seal } from './seal';

export type { Channel };

const MAX_CHANNELS = 50;

/** What notifications need of the server. */
export interface Sender {
  log: AuditLog;
  logger: Logger;
  settings: KeyLocation;
  publicUrl: string;
  node: string;
}

const hasUser = (url: string) => URL.canParse(url) && Boolean(new URL(url).username || new URL(url).password);

export const newChannelSchema = z.strictObject({
  kind: z.enum(KINDS),
  name: labelSchema,
  url: z
    .string()
    .trim()
    .max(2048)
    .refine((url) => /^https?:\/\//i.test(url) && URL.canParse(url), 'Give a URL that starts with https:// or http://')
    .refine((url) => !hasUser(url), 'The URL cannot hold a user name or a password'),
});

export const channelSchema = z.object({
  id: z.string(),
  kind: z.enum(KINDS),
  name: z.string(),
  host: z.string().describe('The rest of the URL is never shown again'),
  enabled: z.boolean(),
  createdAt: z.iso.datetime(),
});

export const shownChannel = ({ id, kind, name, host, disabledAt, createdAt }: Channel) =>
  channelSchema.parse({ id, kind, name, host, enabled: !disabledAt, createdAt: createdAt.toISOString() });

export async function requireChannel(queries: Queries, id: string): Promise<Channel> {
  const channel = await queries.channel.findUnique({ where: { id } });
  if (!channel) throw new Refusal('not-found', `There is no channel ${id}.`);
  return channel;
}

const record = (transaction: Transaction, actor: Actor, change: string, { id, kind, name, host }: Channel) =>
  transaction.append({ type: `channel.${change}`, actor, data: { id, kind, name, host } });

/** A webhook's signing secret is returned here and never again. */
export async function addChannel({ log, settings }: Sender, person: Person, input: z.infer<typeof newChannelSchema>) {
  const { kind, name, url } = input;
  const secret = kind === 'webhook' ? `whsec_${randomBytes(32).toString('base64')}` : undefined;
  const fields = {
    id: randomUUID(),
    kind,
    name,
    host: new URL(url).host,
    sealed: await seal(settings, { url, secret }),
  };
  return writeAs(log, person, async (transaction, actor) => {
    const { queries, now } = transaction;
    if ((await queries.channel.count()) >= MAX_CHANNELS) {
      throw new Refusal('invalid-params', `There are ${MAX_CHANNELS} channels, which is the limit. Remove one first.`);
    }
    const channel = await queries.channel.create({ data: { ...fields, callsUpTo: log.head.seq, createdAt: now } });
    record(transaction, actor, 'added', channel);
    return { ...shownChannel(channel), secret };
  });
}

export async function setEnabled(transaction: Transaction, actor: Actor, id: string, enabled: boolean) {
  const { queries, now } = transaction;
  const channel = await requireChannel(queries, id);
  if (enabled === !channel.disabledAt) return shownChannel(channel);
  record(transaction, actor, enabled ? 'enabled' : 'disabled', channel);
  return shownChannel(await queries.channel.update({ where: { id }, data: { disabledAt: enabled ? null : now } }));
}

export async function removeChannel(transaction: Transaction, actor: Actor, id: string): Promise<void> {
  const { queries } = transaction;
  record(transaction, actor, 'removed', await requireChannel(queries, id));
  await queries.delivery.deleteMany({ where: { channelId: id } });
  await queries.channel.delete({ where: { id } });
}
