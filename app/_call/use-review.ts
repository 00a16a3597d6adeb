import { skipToken, useQuery } from '@tanstack/react-query';
import type { Call } from '../../server/calls/call';
import { isUnfinished, useInbox } from '../_data/inbox';
import { useLiveEvents, useLiveRefresh } from '../_data/live';
import { type Outputs, queryClient, trpc } from '../_data/trpc';

export type CallDetail = Outputs['calls']['detail'];

/** No event says that an agent has stopped waiting. */
const WAITING_CHECK_MS = 10_000;

const evidenceQuery = (id: string, digest: string | undefined) =>
  trpc.calls.evidence.queryOptions(digest ? { id, digest } : skipToken, {
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 30_000,
    structuralSharing: false,
  });

/** Shows a newer version of a call without waiting for its details to be fetched again. */
export function showNewer(call: Call) {
  queryClient.setQueryData(trpc.calls.detail.queryKey({ id: call.id }), (detail) =>
    detail && detail.call.version < call.version
      ? { ...detail, call: { ...call, params: detail.call.params } }
      : detail,
  );
}

/** A call at its newest known version, with all that a reviewer reads about it. Only `detail` has its parameters. */
export function useReview(id: string) {
  const queued = useInbox().data?.items.find((call) => call.id === id);
  const detail = useQuery(
    trpc.calls.detail.queryOptions(
      { id },
      { refetchInterval: ({ state }) => (state.data && isUnfinished(state.data.call) ? WAITING_CHECK_MS : false) },
    ),
  );
  useLiveEvents(({ call }) => call?.id === id && showNewer(call));
  useLiveRefresh(
    trpc.calls.detail.queryFilter({ id }),
    ({ call, event }) => call?.id === id || call?.undoOf === id || event.type.startsWith('pause.'),
  );
  const fetched = detail.data?.call;
  const call = queued && queued.version > (fetched?.version ?? -1) ? queued : fetched;
  const evidence = useQuery(evidenceQuery(id, call?.plan?.digest));
  return { call, detail, evidence };
}
