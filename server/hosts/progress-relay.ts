import { setTimeout as sleep } from 'node:timers/promises';
import type { Activity } from '../calls/activity';
import type { Gate } from '../calls/gate';
import type { Progress } from '../tools/tool';

const PAUSE_MS = 250;
const MAX_TEXT = 300;

/** Shows git's progress on every host's console. Only the latest report of a call is sent, a few times a second. */
export function relayProgress({ log, open, isOwn }: Gate, activity: Activity): void {
  const { peers } = log.database;
  if (!peers) return;
  const unsent = new Map<string, Progress>();
  let sending = false;

  const sendAll = async () => {
    sending = true;
    while (unsent.size > 0) {
      const reports = [...unsent].map(([callId, { phase, percent, detail }]) =>
        JSON.stringify([callId, { phase: phase.slice(0, MAX_TEXT), percent, detail: detail?.slice(0, MAX_TEXT) }]),
      );
      unsent.clear();
      await Promise.allSettled([...reports.map((report) => peers.send(report)), sleep(PAUSE_MS)]);
    }
    sending = false;
  };

  activity.on('progress', (callId, progress) => {
    if (!isOwn(open.get(callId)?.node ?? '')) return;
    unsent.set(callId, progress);
    if (!sending) void sendAll();
  });
  peers.listen(async (message) => {
    const [callId, progress] = JSON.parse(message);
    // The report may have overtaken the news that the call is running.
    await log.catchUp();
    const call = open.get(callId);
    if (call?.status === 'running' && !isOwn(call.node)) activity.report(callId, progress);
  });
}
