import { useMutation } from '@tanstack/react-query';
import { HardDrive, Server, ServerOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useSession } from '../../_data/session';
import { queryClient, trpc } from '../../_data/trpc';
import type { Host } from '../../_hosts/use-hosts';
import { Badge } from '../../_ui/badge';
import { Button } from '../../_ui/button';
import { ConfirmDialog } from '../../_ui/dialog';
import { formatNumber, plural } from '../../_ui/format';
import { Notice } from '../../_ui/notice';
import { Time } from '../../_ui/time';
import { Untrusted } from '../../_ui/untrusted';

const MiB = 1024 * 1024;
const GiB = 1024 * MiB;

const formatBytes = (bytes: number) =>
  bytes < GiB ? `${Math.round(bytes / MiB)} MiB` : `${formatNumber(Math.round((10 * bytes) / GiB) / 10)} GiB`;

export function HostCard({ host }: { host: Host }) {
  const { isAdmin } = useSession();
  const { calls, names } = host;
  const isUp = host.status === 'up';
  const Icon = isUp ? Server : ServerOff;
  const figures: [string, ReactNode][] = [
    ['Pending', formatNumber(calls.pending)],
    ['Approved', formatNumber(calls.approved)],
    ['Running', formatNumber(calls.running)],
    ['Free disk', formatBytes(host.freeBytes)],
    ['Memory', isUp ? formatBytes(host.memoryBytes) : '–'],
    isUp ? ['Started', <Time key="at" at={host.startedAt} />] : ['Last seen', <Time key="at" at={host.seenAt} />],
  ];
  return (
    <li aria-label={host.name} className="rounded-lg border">
      <div className="flex items-start gap-3 p-4">
        <Icon className="mt-0.5 text-muted" />
        <div className="flex min-w-0 flex-1 flex-col gap-1">
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="wrap-anywhere font-semibold">
              <Untrusted text={host.name} />
            </h2>
            <Badge tone={isUp ? 'success' : 'danger'}>{isUp ? 'Up' : 'Down'}</Badge>
            {host.isThisHost && <Badge>This console</Badge>}
            {host.freeBytes < GiB && (
              <Badge tone="warning" icon={HardDrive}>
                Low on disk
              </Badge>
            )}
          </div>
          <p className="wrap-anywhere text-muted text-xs">
            {host.url && (
              <>
                <a href={host.url} className="link">
                  {host.url}
                </a>
                {' · '}
              </>
            )}
            version {host.version}
            {names.length > 1 && <Untrusted text={` · formerly ${names.slice(1).join(', ')}`} />}
          </p>
          <Untrusted text={host.workspaces.join('\n')} mono multiline className="text-muted text-xs" />
        </div>
        {isAdmin && !isUp && <RemoveHost host={host} />}
      </div>
      {host.keyAdvice && (
        <div className="px-4 pb-4">
          <Notice tone="warning" title="This host lacks the signing key">
            It takes and runs calls, but leaves checkpoints, signed exports, notifications and backups to the hosts that
            have it. <Untrusted text={host.keyAdvice} multiline />
          </Notice>
        </div>
      )}
      <dl className="grid grid-cols-3 gap-x-4 gap-y-3 rounded-b-lg border-t bg-subtle px-4 py-3 sm:grid-cols-6">
        {figures.map(([label, value]) => (
          <div key={label}>
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="font-medium tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
    </li>
  );
}

function RemoveHost({ host: { name, calls } }: { host: Host }) {
  const [asking, setAsking] = useState(false);
  const onSuccess = () => queryClient.invalidateQueries(trpc.hosts.pathFilter());
  const remove = useMutation(trpc.hosts.remove.mutationOptions({ onSuccess }));
  const waiting = calls.pending + calls.approved;
  return (
    <>
      <Button size="sm" onClick={() => setAsking(true)}>
        Remove…
      </Button>
      {asking && (
        <ConfirmDialog
          title="Remove this host from the list?"
          description="Its history stays, and it comes back if it starts again."
          confirm="Remove"
          mutation={remove}
          onConfirm={() => remove.mutate({ name })}
          onClose={() => setAsking(false)}
        >
          {waiting > 0 && <p>{plural(waiting, 'call')} of this host will expire unless it does.</p>}
          {calls.running > 0 && (
            <p>{plural(calls.running, 'running call')} will be recorded as interrupted, with nothing checked.</p>
          )}
        </ConfirmDialog>
      )}
    </>
  );
}
