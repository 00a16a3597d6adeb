import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { useState } from 'react';
import { useLiveRefresh } from '../../_data/live';
import { type Outputs, trpc } from '../../_data/trpc';
import { CallLink } from '../../_ui/call-link';
import { Dialog } from '../../_ui/dialog';
import { shortHash } from '../../_ui/format';
import { Facts } from '../../_ui/page-layout';
import { EmptyState } from '../../_ui/states';
import { type Column, Table } from '../../_ui/table';
import { Untrusted } from '../../_ui/untrusted';
import { gistOf } from './event-gist';
import { Paged } from './paged';
import { UtcTime } from './utc-time';

type LogEvent = Outputs['audit']['events']['items'][number];

function EventDialog({ event, onClose }: { event: LogEvent; onClose(): void }) {
  const { seq, type, at, actor, callId, hash, data } = event;
  const who = actor && `${actor.name} (${[actor.kind, actor.via].filter(Boolean).join(', ')})`;
  return (
    <Dialog title={`Event ${seq}`} description={type} wide onClose={onClose}>
      <Facts
        entries={[
          ['Time (UTC)', at && <UtcTime key="at" at={at} />],
          ['By', who && <Untrusted key="by" text={who} />],
          [
            'Call',
            callId && (
              <CallLink key="call" id={callId} className="link">
                {callId}
              </CallLink>
            ),
          ],
          ['Hash', <Untrusted key="hash" text={hash} mono />],
          [
            'Data',
            data ? (
              <Untrusted key="data" text={JSON.stringify(data, null, 2)} mono multiline />
            ) : (
              'Too large to show. It is in the export.'
            ),
          ],
        ]}
      />
    </Dialog>
  );
}

export function EventTable({ query }: { query: { from?: string; to?: string; type?: string } }) {
  const [shown, setShown] = useState<LogEvent>();
  const events = useInfiniteQuery(
    trpc.audit.events.infiniteQueryOptions(query, {
      getNextPageParam: ({ nextCursor }) => nextCursor,
      placeholderData: keepPreviousData,
    }),
  );
  useLiveRefresh(trpc.audit.events.pathFilter(), () => true);
  const columns: Column<LogEvent>[] = [
    { header: 'No.', className: 'text-muted text-xs tabular-nums', cell: ({ seq }) => seq },
    { header: 'Time (UTC)', secondary: true, cell: ({ at }) => at && <UtcTime at={at} /> },
    {
      header: 'Event',
      className: 'max-lg:w-full max-lg:max-w-0',
      cell: (event) => (
        <>
          <button
            type="button"
            className="font-medium font-mono text-accent text-xs hover:underline"
            onClick={() => setShown(event)}
          >
            {event.type}
          </button>
          <span className="flex gap-2 text-muted text-xs lg:hidden">
            {event.at && <UtcTime at={event.at} />}
            <Untrusted text={event.actor?.name ?? ''} truncate />
          </span>
        </>
      ),
    },
    {
      header: 'By',
      secondary: true,
      cell: ({ actor }) => <Untrusted text={actor?.name ?? ''} truncate className="max-w-40" />,
    },
    {
      header: 'About',
      grow: true,
      secondary: true,
      className: 'text-muted',
      cell: (event) => <Untrusted text={gistOf(event)} truncate />,
    },
    {
      header: 'Hash',
      secondary: true,
      cell: ({ hash }) => <code className="text-muted text-xs">{shortHash(hash)}</code>,
    },
  ];
  return (
    <>
      <Paged query={events} empty={<EmptyState icon={SearchX} title="No event matches" />}>
        {(items) => <Table label="Events" columns={columns} rows={items} rowKey={({ seq }) => seq} />}
      </Paged>
      {shown && <EventDialog event={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}
