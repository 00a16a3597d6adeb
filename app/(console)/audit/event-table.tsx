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
import { Paged } from './paged';
import { UtcTime } from './utc-time';

type LogEvent = Outputs['audit']['events']['items'][number];

const MAX_GIST = 200;
const ID_OR_TIME = /^([\da-f-]{36,}|[\d-]{10}T[\d:.]+Z|true|false)$/;

const wordsIn = (value: unknown): string[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(wordsIn) : [String(value)];

/** Enough to know the event by; the dialog has the rest. */
function gistOf({ callId, data = {} }: LogEvent): string {
  const { plan, error, tool } = data as { plan?: { summary?: string }; error?: { message?: string }; tool?: string };
  const words = callId
    ? [`Call ${callId.slice(0, 8)}`, plan?.summary ?? tool, error?.message]
    : wordsIn(data).filter((word) => !ID_OR_TIME.test(word));
  return words.filter(Boolean).join(' · ').slice(0, MAX_GIST);
}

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
      cell: (event) => (
        <button type="button" className="link font-mono text-xs" onClick={() => setShown(event)}>
          {event.type}
        </button>
      ),
    },
    {
      header: 'By',
      cell: ({ actor }) => <Untrusted text={actor?.name ?? ''} truncate className="max-w-32 sm:max-w-52" />,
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
