import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { TriangleAlert } from 'lucide-react';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { Call } from '../../server/calls/call';
import { useSession } from '../_data/session';
import { callPath, headlineOf } from '../_ui/call-link';
import { baseName } from '../_ui/format';
import { revealInvisible } from '../_ui/invisible';
import { STATUS_LOOKS, StatusIcon } from '../_ui/status';
import { TimeLeft } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import { type Bulk, mayDecideInBulk } from './use-bulk';

const ROW_HEIGHT = 60;

function RowMark({ call, bulk }: { call: Call; bulk: Bulk }) {
  const { canDecide } = useSession();
  if (call.status === 'pending' && call.risk === 'high') return <TriangleAlert className="text-danger" />;
  if (!canDecide || !mayDecideInBulk(call)) return <StatusIcon status={call.status} />;
  return (
    <label className="relative grid size-full cursor-pointer place-items-center">
      <input
        type="checkbox"
        aria-label={`Select: ${revealInvisible(headlineOf(call))}`}
        className="checkbox"
        checked={bulk.has(call)}
        onChange={() => bulk.toggle(call)}
      />
    </label>
  );
}

function RowText({ call }: { call: Call }) {
  const pending = call.status === 'pending';
  return (
    <>
      <span className="flex items-baseline gap-3">
        <Untrusted
          text={headlineOf(call)}
          truncate
          className={clsx('flex-1', pending ? 'font-medium' : 'text-muted')}
        />
        <span className="text-muted text-xs">
          {pending && call.expiresAt ? <TimeLeft short until={call.expiresAt} /> : STATUS_LOOKS[call.status].label}
        </span>
      </span>
      <span className="flex gap-3 text-muted text-xs">
        <Untrusted
          text={call.repo ? `${call.agent} · ${baseName(call.repo)}` : call.agent}
          truncate
          className="flex-1"
        />
        <span className="whitespace-nowrap">
          {call.actionClass.replace('vcs.', '')} ·{' '}
          <span className={clsx(call.risk === 'high' && 'font-medium text-danger')}>
            {call.risk}
            <span className={clsx(call.risk !== 'high' && 'sr-only')}> risk</span>
          </span>
        </span>
      </span>
    </>
  );
}

interface QueueProps {
  rows: Call[];
  selectedId: string | null;
  bulk: Bulk;
  onSelect(id: string): void;
}

export function Queue({ rows, selectedId, bulk, onSelect }: QueueProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });

  // Only a new selection scrolls the queue; a change of the rows never does.
  const reveal = useEffectEvent((id: string | null) => {
    const index = rows.findIndex((call) => call.id === id);
    if (index >= 0) virtualizer.scrollToIndex(index);
  });
  useEffect(() => reveal(selectedId), [selectedId]);

  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto">
      <ol aria-label="Queue" className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const call = rows[index] as Call;
          const selected = call.id === selectedId;
          return (
            <li
              key={call.id}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              style={{ top: start, height: ROW_HEIGHT }}
              className={clsx(
                'absolute inset-x-0 flex border-b',
                selected ? 'bg-accent-soft shadow-[inset_2px_0_var(--color-primary)]' : 'hover:bg-subtle',
              )}
            >
              <span className="grid h-10 w-11 shrink-0 place-items-center">
                <RowMark call={call} bulk={bulk} />
              </span>
              <a
                href={callPath(call.id)}
                aria-current={selected || undefined}
                className="flex min-w-0 flex-1 flex-col justify-center gap-0.5 pr-4 -outline-offset-2"
                onClick={(event) => {
                  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
                  event.preventDefault();
                  onSelect(call.id);
                }}
              >
                <RowText call={call} />
              </a>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
