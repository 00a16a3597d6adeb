import { useMutation, useQuery } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import { useLiveRefresh } from '../_data/live';
import { useSession } from '../_data/session';
import { showError, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Menu, MenuItem } from '../_ui/menu';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';

export function PauseMenu() {
  const agents = useQuery(trpc.agents.list.queryOptions());
  const pause = useMutation(trpc.rules.pause.mutationOptions({ onError: showError }));
  return (
    <Menu trigger={<Button icon={Pause}>Pause…</Button>}>
      <div className="max-h-80 overflow-y-auto">
        <MenuItem onSelect={() => pause.mutate({})}>All agents</MenuItem>
        {agents.data?.items
          .filter(({ revokedAt }) => !revokedAt)
          .map(({ name }) => (
            <MenuItem key={name} onSelect={() => pause.mutate({ agent: name })}>
              <Untrusted text={name} truncate />
            </MenuItem>
          ))}
      </div>
    </Menu>
  );
}

/** Shown on every page, so that nobody wonders why an approved call does not run. */
export function PauseBanner() {
  const { canDecide } = useSession();
  const pauses = useQuery(trpc.rules.pauses.queryOptions());
  const resume = useMutation(trpc.rules.resume.mutationOptions({ onError: showError }));
  useLiveRefresh(trpc.rules.pauses.pathFilter(), ({ event }) => event.type.startsWith('pause.'));
  return pauses.data?.map(({ agent, by, at }) => (
    <div
      key={agent}
      role="status"
      className="flex min-h-10 shrink-0 items-center gap-2 border-b bg-warning-soft px-4 py-1.5"
    >
      <Pause className="text-warning" />
      <p className="mr-auto min-w-0">
        <span className="font-medium">
          {agent ? <Untrusted text={`${agent} is paused.`} /> : 'All agents are paused.'}
        </span>{' '}
        Nothing new runs.{' '}
        <span className="text-muted max-sm:hidden">
          <Untrusted text={by} />, <Time at={at} />
        </span>
      </p>
      {canDecide && (
        <Button size="sm" icon={Play} onClick={() => resume.mutate({ agent: agent ?? undefined })}>
          Resume
        </Button>
      )}
    </div>
  ));
}
