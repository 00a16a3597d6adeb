import { useQuery } from '@tanstack/react-query';
import { type Outputs, trpc } from '../_data/trpc';

/** A host that dies writes no event, so the live feed cannot tell of it. */
const REFRESH_MS = 3000;

export type Host = Outputs['hosts']['list']['items'][number];

export const useHosts = () =>
  useQuery(
    trpc.hosts.list.queryOptions(undefined, {
      refetchInterval: ({ state }) => state.data?.database === 'postgresql' && REFRESH_MS,
    }),
  );
