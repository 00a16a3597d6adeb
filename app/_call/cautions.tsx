import { Ban, Globe, Unplug, Webhook } from 'lucide-react';
import type { Call } from '../../server/calls/call';
import { CallLink } from '../_ui/call-link';
import { Notice } from '../_ui/notice';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import type { CallDetail } from './use-review';

/** What the plan cannot know, and whoever decides should. */
export function Cautions({ call, detail }: { call: Call; detail: CallDetail }) {
  const { deniedBefore, remoteIsNew, agentWaiting } = detail;
  return (
    <>
      {deniedBefore && (
        <Notice tone="warning" icon={Ban}>
          The same request was{' '}
          <CallLink id={deniedBefore.id} className="link">
            denied before
          </CallLink>{' '}
          by <Untrusted text={deniedBefore.by} />, <Time at={deniedBefore.at} />
          {deniedBefore.reason ? <Untrusted text={`: ${deniedBefore.reason}`} multiline /> : '.'}
        </Notice>
      )}
      {remoteIsNew && call.remote && (
        <Notice tone="warning" icon={Globe}>
          New remote. No approved call has used <Untrusted text={call.remote} mono className="font-semibold" /> before.
        </Notice>
      )}
      {call.hooksRun.length > 0 && (
        <Notice icon={Webhook}>
          The agent reports that it ran these hooks itself: <Untrusted text={call.hooksRun.join(', ')} mono />
        </Notice>
      )}
      {agentWaiting === false && (
        <Notice icon={Unplug}>
          The agent has stopped waiting. An approved call still runs, but the agent may not notice.
        </Notice>
      )}
    </>
  );
}
