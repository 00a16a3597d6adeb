import { z } from 'zod';
import { systemActor } from '../calls/steps';
import type { Queries } from '../db/database';
import type { Delivery } from '../db/generated/sqlite/client';
import { Refusal } from '../errors';
import { requireChannel, type Sender, setEnabled } from './channels';
import { TEST } from './outbox';
import { type Answer, post, TIMEOUT_MS } from './post';
import { unseal } from './seal';

const FIRST_DELAY_MS = 2000;
/** Calls expire within the hour, so a receiver that is back must hear soon. */
const MAX_DELAY_MS = 5 * 60_000;
const MAX_RETRY_AFTER_MS = 60 * 60_000;
/** About a day. */
const MAX_ATTEMPTS = 300;
/** These blame the message, which must not hold up the ones after it for long. */
const REJECTIONS = { statuses: [400, 413, 422], maxAttempts: 5 };
const GONE = 410;
const OTHER_KEY = { outcome: "This host's signing key is not the one that the channel was saved with" };

export const deliverySchema = z.object({
  id: z.string().describe('Also the webhook-id header'),
  channelId: z.string(),
  type: z.string(),
  summary: z.string(),
  status: z.enum(['queued', 'sending', 'delivered', 'failed']),
  attempts: z.number(),
  outcome: z.string().nullable(),
  createdAt: z.iso.datetime(),
  attemptedAt: z.iso.datetime().nullable(),
  nextAttemptAt: z.iso.datetime().nullable(),
});

const shownDelivery = (row: Omit<Delivery, 'body'>) => deliverySchema.parse(JSON.parse(JSON.stringify(row)));

export async function listDeliveries(queries: Queries, { channelId, limit }: { channelId?: string; limit: number }) {
  const query = { where: { channelId }, orderBy: { createdAt: 'desc' }, take: limit, omit: { body: true } } as const;
  return (await queries.delivery.findMany(query)).map(shownDelivery);
}

/** Where an answer leaves a message. */
export function afterAttempt({ type, attempts }: Pick<Delivery, 'type' | 'attempts'>, answer: Answer, now: Date) {
  const { outcome, status = 0, retryAfterMs = 0 } = answer;
  if (status >= 200 && status < 300) return { status: 'delivered', outcome, nextAttemptAt: null };
  const maxAttempts = REJECTIONS.statuses.includes(status) ? REJECTIONS.maxAttempts : MAX_ATTEMPTS;
  if (type === TEST || status === GONE || attempts >= maxAttempts)
    return { status: 'failed', outcome, nextAttemptAt: null };
  const backOff = Math.min(FIRST_DELAY_MS * 2 ** (attempts - 1), MAX_DELAY_MS) * (0.9 + Math.random() / 5);
  const delay = Math.max(backOff, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
  return { status: 'queued', outcome, nextAttemptAt: new Date(now.getTime() + delay) };
}

/** Sends the message, unless another host has taken it since it was read. If this one dies, its claim runs out. */
export async function attempt({ log, settings, node }: Sender, delivery: Delivery, stopping?: AbortSignal) {
  const { id, channelId, type, status } = delivery;
  const attempts = delivery.attempts + 1;
  const target = await unseal(settings, (await requireChannel(log.queries, channelId)).sealed);
  const claimed = await log.write(({ queries, now }) =>
    queries.delivery.updateMany({
      where: { id, status, attempts: delivery.attempts },
      data: { status: 'sending', attempts, attemptedAt: now, nextAttemptAt: new Date(now.getTime() + 2 * TIMEOUT_MS) },
    }),
  );
  if (claimed.count === 0) return;
  const answer: Answer = target ? await post(target, delivery, stopping) : OTHER_KEY;
  await log.write(async (transaction) => {
    const data = afterAttempt({ type, attempts }, answer, transaction.now);
    const { count } = await transaction.queries.delivery.updateMany({ where: { id, attempts }, data });
    if (count > 0 && answer.status === GONE) await setEnabled(transaction, systemActor(node), channelId, false);
  });
}

/** Makes an attempt at once, also at a message that was given up, and returns how it went. */
export async function sendNow(sender: Sender, id: string) {
  const read = async () => {
    const delivery = await sender.log.queries.delivery.findUnique({ where: { id } });
    if (!delivery) throw new Refusal('not-found', `There is no delivery ${id}.`);
    return delivery;
  };
  const delivery = await read();
  if (delivery.status === 'queued' || delivery.status === 'failed') await attempt(sender, delivery);
  return shownDelivery(await read());
}
