import { repeat, type Stop } from '../repeat';
import type { Sender } from './channels';
import { attempt } from './deliveries';
import { queueCheckpoint, queuePendingCalls } from './outbox';

const LOOK_MS = 500;

/** Each channel has a job of its own, so a slow receiver holds up no other. With no channel, nothing is queried. */
export function startNotifier(sender: Sender): Stop {
  const { log, logger } = sender;
  const jobs = new Map<string, Stop>();
  const enabledIds = log.cached(['channel.'], async () =>
    (await log.queries.channel.findMany({ where: { disabledAt: null } })).map(({ id }) => id),
  );

  async function keepJobsTo(ids: string[]): Promise<void> {
    for (const id of ids) if (!jobs.has(id)) jobs.set(id, startJob(sender, id));
    const ended = [...jobs].filter(([id]) => !ids.includes(id));
    for (const [id] of ended) jobs.delete(id);
    await Promise.all(ended.map(([, stop]) => stop()));
  }

  const stopFollowing = repeat('reading the channels', LOOK_MS, logger, async () => keepJobsTo(await enabledIds()));
  return () => stopFollowing().then(() => keepJobsTo([]));
}

function startJob(sender: Sender, channelId: string): Stop {
  const { log, logger } = sender;
  const stopping = new AbortController();
  // These spare a look through every pending call when none can be new.
  let lastPendingSeq = log.head.seq;
  let announcedSeq = -1;
  const unsubscribe = log.subscribe(({ seq, data }) => {
    if (data.status === 'pending') lastPendingSeq = seq;
  });

  async function serve(): Promise<void> {
    const channel = await log.queries.channel.findFirst({ where: { id: channelId, disabledAt: null } });
    if (!channel) return;
    const seq = lastPendingSeq;
    if (seq > announcedSeq && (await queuePendingCalls(sender, channel))) announcedSeq = seq;
    const due = await log.queries.delivery.findFirst({
      where: { channelId, nextAttemptAt: { lte: new Date() } },
      orderBy: { nextAttemptAt: 'asc' },
    });
    if (due) await attempt(sender, due, stopping.signal);
    // Last, so that a damaged checkpoint file keeps nobody from hearing of calls.
    await queueCheckpoint(sender, channel);
  }

  const stop = repeat(`notifying channel ${channelId}`, LOOK_MS, logger, serve);
  return () => {
    unsubscribe();
    stopping.abort();
    return stop();
  };
}
