import { randomUUID } from 'node:crypto';
import { latestCheckpoint } from '../audit/checkpoint-files';
import type { AuditLog } from '../audit/log';
import type { Transaction } from '../audit/transaction';
import { present } from '../calls/present';
import { recordOf } from '../calls/record';
import type { Delivery } from '../db/generated/sqlite/client';
import { type Channel, requireChannel, type Sender } from './channels';
import { type Format, headline, type Kind } from './format';
import { slack } from './slack';
import { webhook } from './webhook';

export const TEST = 'channel.test';
export const KEPT_PER_TYPE = 200;
const CHECKPOINT_QUIET_MS = 60_000;

const FORMATS: Record<Kind, Format> = { slack, webhook };
const formatOf = ({ kind }: Channel) => FORMATS[kind as Kind];

interface Message {
  type: string;
  summary: string;
  payload: object;
}

/**
 * Queues one message about the calls that have become pending, or pending anew, since the channel last heard.
 * It reads the calls themselves, so submitting one costs nothing more, and a call that is decided meanwhile is left out.
 * Returns whether it looked and found none.
 */
export async function queuePendingCalls({ log, publicUrl }: Sender, channel: Channel): Promise<boolean> {
  const [type, format, head] = ['calls.pending', formatOf(channel), log.head.seq];
  const where = { status: 'pending', version: { gt: channel.callsUpTo, lte: head } };
  if (!(await isReadyFor(log, channel, type, format.quietMs))) return false;
  const rows = await log.queries.call.findMany({
    where,
    orderBy: { version: 'asc' },
    take: format.callsPerMessage,
    select: { version: true, state: true },
  });
  const last = rows.at(-1);
  if (!last) return true;
  const total = format.listsEveryCall ? rows.length : Math.max(rows.length, await log.queries.call.count({ where }));
  const calls = rows.map((row) => present(recordOf(row), publicUrl));
  const message = { type, summary: headline(total), payload: format.pending(calls, total, publicUrl) };
  await queueOnce(log, channel, 'callsUpTo', format.listsEveryCall ? last.version : head, message);
  return false;
}

export async function queueCheckpoint({ log, settings }: Sender, channel: Channel): Promise<void> {
  const [type, format] = ['audit.checkpoint', formatOf(channel)];
  if (!format.checkpoint || log.head.seq <= channel.checkpointUpTo) return;
  if (!(await isReadyFor(log, channel, type, CHECKPOINT_QUIET_MS))) return;
  const checkpoint = await latestCheckpoint(settings.data);
  if (!checkpoint || checkpoint.size <= channel.checkpointUpTo) return;
  const message = { type, summary: `Checkpoint of ${checkpoint.size} events`, payload: format.checkpoint(checkpoint) };
  await queueOnce(log, channel, 'checkpointUpTo', checkpoint.size, message);
}

/** It has no time for a next attempt: the caller sends it, once. */
export function queueTest({ log, publicUrl }: Sender, channelId: string): Promise<Delivery> {
  return log.write(async (transaction) => {
    const payload = formatOf(await requireChannel(transaction.queries, channelId)).test(publicUrl);
    return queue(transaction, channelId, { type: TEST, summary: 'Test message', payload }, null);
  });
}

/** A channel has at most one message of a type under way. That bounds the outbox, and merges what an outage held up. */
async function isReadyFor(log: AuditLog, channel: Channel, type: string, quietMs: number): Promise<boolean> {
  const last = await log.queries.delivery.findFirst({
    where: { channelId: channel.id, type },
    orderBy: { createdAt: 'desc' },
    select: { createdAt: true, nextAttemptAt: true },
  });
  // The distance either way, so that a clock which was put back cannot silence the channel.
  return !last || (!last.nextAttemptAt && Math.abs(Date.now() - last.createdAt.getTime()) >= quietMs);
}

/** Of hosts that composed the same message, only the one that moves the cursor queues it. */
function queueOnce(
  log: AuditLog,
  channel: Channel,
  cursor: 'callsUpTo' | 'checkpointUpTo',
  upTo: number,
  message: Message,
): Promise<void> {
  return log.write(async (transaction) => {
    const where = { id: channel.id, [cursor]: channel[cursor] };
    const { count } = await transaction.queries.channel.updateMany({ where, data: { [cursor]: upTo } });
    if (count > 0) await queue(transaction, channel.id, message, transaction.now);
  });
}

async function queue({ queries, now }: Transaction, channelId: string, message: Message, nextAttemptAt: Date | null) {
  const { type, summary, payload } = message;
  const surplus = await queries.delivery.findMany({
    where: { channelId, type },
    orderBy: { createdAt: 'desc' },
    skip: KEPT_PER_TYPE - 1,
    take: KEPT_PER_TYPE,
    select: { id: true },
  });
  await queries.delivery.deleteMany({ where: { id: { in: surplus.map(({ id }) => id) } } });
  const content = { type, summary, body: JSON.stringify(payload) };
  return queries.delivery.create({
    data: { id: randomUUID(), channelId, ...content, status: 'queued', createdAt: now, nextAttemptAt },
  });
}
