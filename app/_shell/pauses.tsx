import { useMutation, useQuery } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import { useState } from 'react';
import { useSession } from '../_data/session';
import { showError, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Dialog } from '../_ui/dialog';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';

const usePauses = () => useQuery(trpc.rules.pauses.queryOptions()).data ?? [];

/** They take the navigation's spare room, so that somebody else's pause neither moves nor covers anything. */
export function PauseNotices() {
  const { canDecide } = useSession();
  const resume = useMutation(trpc.rules.resume.mutationOptions({ onError: showError }));
  return usePauses().map(({ agent, by, at }) => (
    <div
      key={agent}
      role="status"
      className="flex animate-appear flex-col gap-1 rounded-lg border border-warning/40 bg-warning-soft p-2.5"
    >
      <p className="flex gap-1.5 font-medium text-warning">
        <Pause className="mt-0.5" />
        <Untrusted text={agent ? `${agent} is paused.` : 'All agents are paused.'} className="min-w-0" />
      </p>
      <p className="text-muted text-xs">
        Nothing new runs. Paused by <Untrusted text={by} />, <Time at={at} />.
      </p>
      {canDecide && (
        <Button size="sm" icon={Play} className="mt-1" onClick={() => resume.mutate({ agent: agent ?? undefined })}>
          Resume
        </Button>
      )}
    </div>
  ));
}

/** At phone width there is room only for a button that opens the notices. */
export function PausedButton() {
  return usePauses().length > 0 && <OpenPauses />;
}

function OpenPauses() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        size="sm"
        icon={Pause}
        className="border-warning/40 bg-warning-soft text-warning"
        aria-label="Paused"
        onClick={() => setOpen(true)}
      />
      {open && (
        <Dialog title="Pauses" onClose={() => setOpen(false)}>
          <PauseNotices />
        </Dialog>
      )}
    </>
  );
}
