import clsx from 'clsx';
import { ArrowLeft, ChevronDown, ChevronUp, Maximize2, MousePointerClick, SearchX } from 'lucide-react';
import { useMemo, useState } from 'react';
import { toast } from 'sonner';
import type { Call } from '../../server/calls/call';
import { CallView } from '../_call/call-view';
import { CopyCallLink } from '../_call/copy-call-link';
import { useKeptRows } from '../_data/inbox';
import { useSession } from '../_data/session';
import { Badge } from '../_ui/badge';
import { Button, buttonClass } from '../_ui/button';
import { CallLink } from '../_ui/call-link';
import { SearchInput } from '../_ui/form';
import { formatNumber } from '../_ui/format';
import { PageHeader } from '../_ui/page-layout';
import { EmptyState } from '../_ui/states';
import { useKey } from '../_ui/use-key';
import { useWideScreen } from '../_ui/use-wide-screen';
import { BulkBar } from './bulk-bar';
import { EmptyInbox } from './empty-inbox';
import { Queue } from './queue';
import { matchesSearch } from './search';
import { useBulk } from './use-bulk';
import { useSelection } from './use-selection';

interface CallToolbarProps {
  id: string;
  rows: Call[];
  onMove(step: 1 | -1): void;
  onBack(): void;
}

function CallToolbar({ id, rows, onMove, onBack }: CallToolbarProps) {
  const position = rows.findIndex((call) => call.id === id) + 1;
  return (
    <div className="flex h-12 shrink-0 items-center gap-1 border-b px-2 lg:px-4">
      <Button variant="ghost" icon={ArrowLeft} className="mr-auto lg:hidden" onClick={onBack}>
        Inbox
      </Button>
      <Button
        variant="ghost"
        icon={ChevronUp}
        aria-label="Previous call"
        disabled={position <= 1}
        onClick={() => onMove(-1)}
      />
      <Button
        variant="ghost"
        icon={ChevronDown}
        aria-label="Next call"
        disabled={position === rows.length}
        onClick={() => onMove(1)}
      />
      <span className="px-1 text-muted text-xs tabular-nums lg:mr-auto">
        {position > 0 && `${formatNumber(position)} of ${formatNumber(rows.length)}`}
      </span>
      <CopyCallLink id={id} />
      <CallLink
        id={id}
        aria-label="Open as a page"
        title="Open as a page"
        className={clsx(buttonClass({ variant: 'ghost', size: 'sm' }, true), 'max-lg:hidden')}
      >
        <Maximize2 className="size-3.5" />
      </CallLink>
    </div>
  );
}

export function Inbox({ calls }: { calls: Call[] }) {
  const { canDecide } = useSession();
  const sideBySide = useWideScreen();
  const [search, setSearch] = useState('');
  const [pointerInQueue, setPointerInQueue] = useState(false);
  const rows = useMemo(() => calls.filter((call) => matchesSearch(call, search)), [calls, search]);
  const { selectedId, select, move, onDecided, stay } = useSelection(rows, sideBySide);
  const bulk = useBulk(rows);
  useKeptRows(selectedId, pointerInQueue);

  function tickSelected() {
    const call = rows.find(({ id }) => id === selectedId);
    if (call?.status !== 'pending') return;
    if (call.risk === 'high') toast('A dangerous call is decided on its own.', { id: 'dangerous' });
    else bulk.toggle(call);
  }
  useKey('j', () => move(1));
  useKey('k', () => move(-1));
  useKey('x', tickSelected, { enabled: canDecide });

  if (calls.length === 0 && !selectedId) {
    return (
      <>
        <PageHeader title="Inbox" />
        <EmptyInbox />
      </>
    );
  }

  const pending = calls.filter((call) => call.status === 'pending').length;
  return (
    <div className="flex min-h-0 flex-1">
      <div
        className={clsx(
          'flex w-full shrink-0 flex-col lg:w-[clamp(20rem,34%,30rem)] lg:border-r',
          selectedId && 'max-lg:hidden',
        )}
        onPointerMove={(event) => setPointerInQueue(event.pointerType !== 'touch')}
        onPointerLeave={() => setPointerInQueue(false)}
      >
        <PageHeader title={<>Inbox {pending > 0 && <Badge>{formatNumber(pending)}</Badge>}</>}>
          <SearchInput
            label="Search"
            className="w-44"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        </PageHeader>
        {rows.length > 0 && <Queue rows={rows} selectedId={selectedId} bulk={bulk} onSelect={select} />}
        {rows.length === 0 && search && (
          <EmptyState
            icon={SearchX}
            title="No call matches"
            action={<Button onClick={() => setSearch('')}>Clear search</Button>}
          />
        )}
        {pending === 0 && !search && <p className="p-4 text-center text-muted">Nothing else is waiting.</p>}
        <BulkBar bulk={bulk} />
      </div>
      <div
        className={clsx('flex min-w-0 flex-1 flex-col', !selectedId && 'max-lg:hidden')}
        onPointerDown={stay}
        onWheel={stay}
      >
        {selectedId ? (
          <>
            <CallToolbar id={selectedId} rows={rows} onMove={move} onBack={() => select(null)} />
            <CallView key={selectedId} id={selectedId} inBulk={bulk.calls.length > 0} onDecided={onDecided} />
          </>
        ) : (
          <EmptyState icon={MousePointerClick} title="No call is open">
            Choose one from the queue.
          </EmptyState>
        )}
      </div>
    </div>
  );
}
