import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Call } from '../../server/calls/call';
import { queryClient, trpc } from './trpc';

export const isUnfinished = (call: Call): boolean => call.finishedAt === null;

/** An allowed local call that is already running is over in a moment, and would only make the queue flicker. */
function belongsInQueue(call: Call) {
  const { status, actionClass, ruling } = call;
  const waitsToStart = status === 'approved' && actionClass !== 'vcs.read';
  return (
    isUnfinished(call) &&
    (status === 'pending' || ruling?.effect === 'ask' || actionClass === 'vcs.remote' || waitsToStart)
  );
}

/** Loaded once. From its `seq` on, the live feed keeps it current. */
export const useInbox = () =>
  useQuery(
    trpc.calls.inbox.queryOptions(undefined, {
      staleTime: Number.POSITIVE_INFINITY,
      structuralSharing: false,
      refetchInterval: (query) => (query.state.data ? false : 2000),
    }),
  );

export const usePendingCalls = (): Call[] => useInbox().data?.items.filter((call) => call.status === 'pending') ?? [];

const keepNone = () => false;
let keepsRow: (call: Call) => boolean = keepNone;

function updateQueue(update: (calls: Call[]) => Call[]) {
  queryClient.setQueryData(
    trpc.calls.inbox.queryKey(),
    (inbox) => inbox && { ...inbox, items: update(inbox.items).filter((call) => isUnfinished(call) || keepsRow(call)) },
  );
}

/** A known call changes in its place and a new one goes last, so neither moves another row. */
export function applyToQueue(changed: Call) {
  // Parameters can be huge, and no row shows them.
  const call = { ...changed, params: {} };
  const calls = queryClient.getQueryData(trpc.calls.inbox.queryKey())?.items ?? [];
  const known = calls.find(({ id }) => id === call.id);
  if (known && known.version < call.version) updateQueue(() => calls.with(calls.indexOf(known), call));
  else if (!known && belongsInQueue(call)) updateQueue(() => [...calls, call]);
}

/** Finished calls leave the queue, except the selected one, and none does while the pointer is over it. */
export function useKeptRows(selectedId: string | null, pointerInside: boolean) {
  useEffect(() => {
    keepsRow = (call) => pointerInside || call.id === selectedId;
    updateQueue((calls) => calls);
    return () => {
      keepsRow = keepNone;
    };
  }, [selectedId, pointerInside]);
}
