import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { CircleStop } from 'lucide-react';
import type { Call } from '../../server/calls/call';
import type { Progress } from '../../server/tools/tool';
import { useLiveProgress } from '../_data/live';
import { useSession } from '../_data/session';
import { showError, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Card } from '../_ui/page-layout';
import { Untrusted } from '../_ui/untrusted';

export function RunProgress({ call, loaded }: { call: Call; loaded: Progress | null | undefined }) {
  const { canDecide } = useSession();
  const { phase, percent, detail } = useLiveProgress(call.id) ?? loaded ?? { phase: 'Running git' };
  const stop = useMutation(trpc.calls.stop.mutationOptions({ onError: showError }));
  return (
    <Card className="flex items-center gap-4 px-3 py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <p className="flex items-baseline gap-2">
          <Untrusted text={phase} truncate className="font-medium" />
          {detail && <Untrusted text={detail} truncate className="flex-1 text-muted text-xs" />}
          {percent !== undefined && <span className="ml-auto tabular-nums">{percent}%</span>}
        </p>
        <div
          role="progressbar"
          aria-label="Progress"
          aria-valuenow={percent}
          className="h-1.5 overflow-hidden rounded-full bg-hover"
        >
          <div
            className={clsx(
              'h-full bg-primary transition-[width]',
              percent === undefined && 'opacity-40 motion-safe:animate-pulse',
            )}
            style={{ width: `${percent ?? 100}%` }}
          />
        </div>
      </div>
      {canDecide && call.actionClass === 'vcs.remote' && (
        <Button icon={CircleStop} busy={stop.isPending || stop.isSuccess} onClick={() => stop.mutate({ id: call.id })}>
          Stop
        </Button>
      )}
    </Card>
  );
}
