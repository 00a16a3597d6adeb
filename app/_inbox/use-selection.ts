import { useQueryState } from 'nuqs';
import { useEffect, useRef, useState } from 'react';
import { toast } from 'sonner';
import type { Call } from '../../server/calls/call';
import { headlineOf } from '../_ui/call-link';
import { revealInvisible } from '../_ui/invisible';
import { needsReading, outcomeOf } from './decision-outcome';

function nextPending(rows: Call[], afterId: string | null): Call | undefined {
  const waits = (call: Call) => call.status === 'pending' && call.id !== afterId;
  return rows.slice(rows.findIndex(({ id }) => id === afterId) + 1).find(waits) ?? rows.find(waits);
}

/**
 * The open call, by id. It changes only by the operator's hand, with two exceptions: an empty pane opens the oldest
 * call, and the operator's own decision goes on to the next one, as soon as there is one.
 */
export function useSelection(rows: Call[], sideBySide: boolean) {
  const [selectedId, setSelectedId] = useQueryState('call');
  const [decidedId, setDecidedId] = useState<string>();
  const latestId = useRef(selectedId);
  const isDone = selectedId === decidedId && !rows.some((call) => call.id === decidedId && needsReading(call));
  const goesOn = selectedId === null ? sideBySide : isDone;
  const nextId = goesOn ? nextPending(rows, selectedId)?.id : undefined;

  useEffect(() => {
    latestId.current = selectedId;
  }, [selectedId]);

  useEffect(() => {
    if (!nextId) return;
    setDecidedId(undefined);
    void setSelectedId(nextId);
  }, [nextId, setSelectedId]);

  function select(id: string | null) {
    setDecidedId(undefined);
    // On a phone the call covers the list, so Back should return to the list.
    void setSelectedId(id, { history: !sideBySide && selectedId === null ? 'push' : 'replace' });
  }

  function move(step: 1 | -1) {
    const row = rows[rows.findIndex(({ id }) => id === selectedId) + step];
    if (row) select(row.id);
  }

  function onDecided(call: Call) {
    const stillOpen = latestId.current === call.id;
    if (stillOpen && needsReading(call)) return;
    if (stillOpen) setDecidedId(call.id);
    if (stillOpen && !nextPending(rows, call.id)) return;
    toast(outcomeOf(call), {
      id: needsReading(call) ? call.id : 'decided',
      description: revealInvisible(headlineOf(call)),
      action: { label: 'View', onClick: () => select(call.id) },
    });
  }

  /** The operator has turned to the decided call, so an arrival must not take it away. */
  const stay = () => setDecidedId(undefined);

  return { selectedId, select, move, onDecided, stay };
}
