import { Bot, FolderGit2, Globe, type LucideIcon, User } from 'lucide-react';
import type { Call } from '../../server/calls/call';
import { headlineOf } from '../_ui/call-link';
import { ClassBadge, RiskBadge, StatusBadge } from '../_ui/status';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';

function Detail({ icon: Icon, label, text }: { icon: LucideIcon; label: string; text: string | null }) {
  return (
    text && (
      <li className="flex min-w-0 gap-1.5">
        <Icon role="img" aria-label={label} className="mt-[3px] size-3.5" />
        <Untrusted text={text} className="min-w-0" />
      </li>
    )
  );
}

export function CallHeading({ call }: { call: Call }) {
  return (
    <header className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-1.5">
        <StatusBadge status={call.status} />
        <RiskBadge risk={call.risk} />
        <ClassBadge actionClass={call.actionClass} />
        <Time at={call.createdAt} className="ml-auto text-muted text-xs" />
      </div>
      <h2 className="font-semibold text-base/6 tracking-tight md:text-lg/6.5">
        <Untrusted text={headlineOf(call)} />
      </h2>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-muted">
        <Detail icon={call.undoOf ? User : Bot} label="Asked by" text={call.agent} />
        <Detail icon={FolderGit2} label="Repository" text={call.repo} />
        <Detail icon={Globe} label="Remote" text={call.remote} />
      </ul>
    </header>
  );
}
