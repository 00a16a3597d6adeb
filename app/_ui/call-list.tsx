import type { Call } from '../../server/calls/call';
import { CallLink, headlineOf } from './call-link';
import { StatusIcon } from './status';
import { Time } from './time';
import { Untrusted } from './untrusted';

/** Calls, one to a line, each a link to its page. */
export function CallList({ calls }: { calls: Call[] }) {
  return (
    <ol className="divide-y overflow-hidden rounded-lg border">
      {calls.map((call) => (
        <li key={call.id}>
          <CallLink id={call.id} className="flex h-10 items-center gap-3 px-3 -outline-offset-2 hover:bg-subtle">
            <StatusIcon status={call.status} />
            <Untrusted text={headlineOf(call)} truncate className="flex-1" />
            <Untrusted text={call.agent} truncate className="max-w-40 text-muted text-xs max-sm:hidden" />
            <Time at={call.createdAt} className="min-w-14 text-right text-muted text-xs" />
          </CallLink>
        </li>
      ))}
    </ol>
  );
}
