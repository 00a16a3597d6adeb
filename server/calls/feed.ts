import type { AuditEvent } from '../audit/event';
import type { Progress } from '../tools/tool';
import type { Activity } from './activity';
import type { Gate } from './gate';
import type { CallRecord } from './record';

const MAX_BUFFERED = 1000;

export type FeedItem = { event: AuditEvent; record?: CallRecord } | { callId: string; progress: Progress };

/**
 * Every event after `afterSeq`, once and in order, each with its call as it is now, and git's progress in between.
 * A reader that falls behind costs no memory: it is served from the table until it has caught up.
 */
export async function* follow(
  { log, store }: Gate,
  activity: Activity,
  afterSeq: number,
  signal: AbortSignal,
): AsyncGenerator<FeedItem> {
  const buffered: AuditEvent[] = [];
  const progress = new Map<string, Progress>();
  let wake = () => {};
  const onAbort = () => wake();
  const onProgress = (callId: string, latest: Progress) => {
    progress.set(callId, latest);
    wake();
  };
  const unsubscribe = log.subscribe((event) => {
    if (buffered.length < MAX_BUFFERED) buffered.push(event);
    wake();
  });
  activity.on('progress', onProgress);
  signal.addEventListener('abort', onAbort);
  try {
    for (let seq = Math.min(afterSeq, log.head.seq); !signal.aborted; ) {
      const fresh = buffered.splice(0).filter((event) => event.seq > seq);
      const isComplete = fresh.length >= log.head.seq - seq;
      for await (const event of isComplete ? fresh : log.eventsAfter(seq)) {
        if (event.seq > log.head.seq) break;
        seq = event.seq;
        yield { event, record: event.callId ? await store.get(event.callId) : undefined };
      }
      for (const [callId, latest] of progress) {
        progress.delete(callId);
        yield { callId, progress: latest };
      }
      if (buffered.length === 0 && !signal.aborted) await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    unsubscribe();
    activity.off('progress', onProgress);
    signal.removeEventListener('abort', onAbort);
  }
}
