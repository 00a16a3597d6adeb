import { useMutation, useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { type Outputs, queryClient, showError, trpc } from '../_data/trpc';
import { Badge, type Tone } from '../_ui/badge';
import { Button } from '../_ui/button';
import { Select } from '../_ui/form';
import { formatDuration, plural } from '../_ui/format';
import { revealInvisible } from '../_ui/invisible';
import { Card, Section } from '../_ui/page-layout';
import { Loaded } from '../_ui/states';
import { type Column, Table } from '../_ui/table';
import { Time, useClock } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';

export type Channel = Outputs['notifications']['channels']['items'][number];
type Delivery = Outputs['notifications']['retry'];

/** Attempts are no events of the audit log, so the live feed does not bring them. */
const POLL_MS = 2000;

const LOOKS: Record<Delivery['status'], [string, Tone]> = {
  queued: ['Waiting', 'warning'],
  sending: ['Sending', 'accent'],
  delivered: ['Delivered', 'success'],
  failed: ['Failed', 'danger'],
};

/** For a mutation that makes an attempt and answers with how it went. */
export const reportAttempt = {
  onError: showError,
  onSuccess({ status, outcome }: Delivery) {
    void queryClient.invalidateQueries(trpc.notifications.deliveries.pathFilter());
    if (status === 'delivered') toast.success('Delivered.');
    else if (status !== 'sending') toast.error(`Not delivered: ${outcome}.`);
  },
};

function Progress({ status, outcome, attempts, nextAttemptAt }: Delivery) {
  const next = useClock((now) => {
    if (status !== 'queued' || !nextAttemptAt) return '';
    const left = Date.parse(nextAttemptAt) - now;
    return left < 1000 ? 'due now' : `next in ${formatDuration(left)}`;
  });
  return [outcome, attempts > 1 && plural(attempts, 'attempt'), next].filter(Boolean).join(' · ');
}

function RetryButton({ id }: Delivery) {
  const retry = useMutation(trpc.notifications.retry.mutationOptions(reportAttempt));
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={RotateCw}
      aria-label="Try again now"
      busy={retry.isPending}
      onClick={() => retry.mutate({ id })}
    />
  );
}

const columnsFor = (channels: Channel[]): Column<Delivery>[] => [
  {
    header: 'Message',
    grow: true,
    cell: (delivery) => (
      <>
        <p className="font-medium">{delivery.summary}</p>
        <p className="text-muted text-xs">
          <Untrusted text={channels.find(({ id }) => id === delivery.channelId)?.name ?? ''} /> ·{' '}
          <Progress {...delivery} />
        </p>
      </>
    ),
  },
  { header: 'Status', cell: ({ status }) => <Badge tone={LOOKS[status][1]}>{LOOKS[status][0]}</Badge> },
  { header: 'Queued', secondary: true, className: 'text-muted', cell: ({ createdAt }) => <Time at={createdAt} /> },
  {
    header: 'Actions',
    actions: true,
    cell: (delivery) => ['queued', 'failed'].includes(delivery.status) && <RetryButton {...delivery} />,
  },
];

export function DeliveryLog({ channels }: { channels: Channel[] }) {
  const [chosen, choose] = useState('');
  const channelId = channels.find(({ id }) => id === chosen)?.id;
  const deliveries = useQuery(trpc.notifications.deliveries.queryOptions({ channelId }, { refetchInterval: POLL_MS }));
  const filter = (
    <Select
      aria-label="Channel"
      className="w-48"
      value={channelId ?? ''}
      onChange={(event) => choose(event.target.value)}
    >
      <option value="">All channels</option>
      {channels.map(({ id, name }) => (
        <option key={id} value={id}>
          {revealInvisible(name)}
        </option>
      ))}
    </Select>
  );
  return (
    <Section
      title="Delivery log"
      description="The latest messages. One that does not arrive is tried again for a day."
      actions={channels.length > 1 && filter}
    >
      <Loaded query={deliveries}>
        {({ items }) =>
          items.length === 0 ? (
            <Card className="p-6 text-center text-muted">Nothing has been sent yet.</Card>
          ) : (
            <Table label="Delivery log" columns={columnsFor(channels)} rows={items} rowKey={({ id }) => id} />
          )
        }
      </Loaded>
    </Section>
  );
}
