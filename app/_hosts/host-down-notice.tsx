import { ServerOff } from 'lucide-react';
import { Notice } from '../_ui/notice';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import { useHosts } from './use-hosts';

const CONSEQUENCES: Record<string, string> = {
  pending: 'You can decide now. An approved call waits for the host until it expires.',
  approved: 'The call waits for the host until it expires.',
  running: 'When the host is back, it checks what happened. The call is not run again.',
};

/** Says why an unfinished call will not move. Shows nothing while its host is up. */
export function HostDownNotice({ call }: { call: { node: string; status: string } }) {
  const host = useHosts().data?.items.find(({ names }) => names.includes(call.node));
  const consequence = CONSEQUENCES[call.status];
  if (host?.status !== 'down' || !consequence) return null;
  return (
    <Notice tone="warning" icon={ServerOff} title="The host of this call is down">
      <Untrusted text={host.name} /> was last seen <Time at={host.seenAt} />. {consequence}
    </Notice>
  );
}
