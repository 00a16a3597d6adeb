import type { Logger } from '../logger';
import { repeat, type Stop } from '../repeat';
import type { Sender } from './channels';
import { attempt } from './deliveries';
import { queueCheckpoint, queuePendingCalls } from './outbox';

const LOOK_MS = 500;

/** Each channel has a job of its own, so a slow receiver holds up no other. With no channel, nothing is queried. */
export function startNotifier(sender: Sender & { logger: Logger }): Stop {
  const { log, logger } = sender;
  const jobs = new Map<string, Stop>();
  const enabledIds = log.cached(['channel.'], async () =>
    (await log.queries.channel.findMany({ where: { disabledAt: null } })).map(({ id }) => id),
  );

  function startJob(id: string): Stop {
    const stopping = new AbortController();
    const stop = repeat(`notifying channel ${id}`, LOOK_MS, logger, () => serve(sender, id, stopping.signal));
    return () => {
      stopping.abort();
      return stop();
    };
  }

  async function keepJobsTo(ids: string[]): Promise<void> {
    for (const id of ids) if (!jobs.has(id)) jobs.set(id, startJob(id));
    const ended = [...jobs].filter(([id]) => !ids.includes(id));
    for (const [id] of ended) jobs.delete(id);
    await Promise.all(ended.map(([, stop]) => stop()));
  }

  const stopFollowing = repeat('reading the channels', LOOK_MS, logger, async () => keepJobsTo(await enabledIds()));
  return () => stopFollowing().then(() => keepJobsTo([]));
}

async function serve(sender: Sender, channelId: string, stopping: AbortSignal): Promise<void> {
  const { queries } = sender.log;
  const channel = await queries.channel.findFirst({ where: { id: channelId, disabledAt: null } });
  if (!channel) return;
  await queuePendingCalls(sender, channel);
  const due = await queries.delivery.findFirst({
    where: { channelId, nextAttemptAt: { lte: new Date() } },
    orderBy: { nextAttemptAt: 'asc' },
  });
  if (due) await attempt(sender, due, stopping);
  // Last, so that a damaged checkpoint file keeps nobody from hearing of calls.
  await queueCheckpoint(sender, channel);
}
