import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { createTRPCClient, httpLink, httpSubscriptionLink, isTRPCClientError, splitLink } from '@trpc/client';
import type { inferRouterOutputs } from '@trpc/server';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import { toast } from 'sonner';
import type { AppRouter } from '../../server/api/router';
import { revealInvisible } from '../_ui/invisible';
import { sessionKey, withSessionKey } from './session-key';

export type Outputs = inferRouterOutputs<AppRouter>;

/** The contract's code, such as `plan-changed`, if the server refused the request. */
export const refusalOf = (error: unknown) => (isTRPCClientError<AppRouter>(error) ? error.data?.refusal : undefined);

export const showError = (error: { message: string }) => void toast.error(revealInvisible(error.message));

function noticeSignOut(error: unknown) {
  if (refusalOf(error) === 'unauthenticated') void queryClient.invalidateQueries(trpc.auth.state.pathFilter());
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  // The server may be on this machine, so the browser's idea of being offline says nothing. Above all, a decision
  // must fail at once and never wait to be sent later.
  defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
});

const url = '/api/trpc';

async function reachServer(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request).catch(() => undefined);
  // Anything but JSON is a proxy's error page.
  if (response?.headers.get('content-type')?.includes('json')) return response;
  throw new Error('The server cannot be reached.');
}

export const client = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: (operation) => operation.type === 'subscription',
      true: httpSubscriptionLink({ url: () => withSessionKey(url) }),
      false: httpLink({ url, fetch: reachServer, headers: () => ({ 'x-session-key': sessionKey() }) }),
    }),
  ],
});

export const trpc = createTRPCOptionsProxy<AppRouter>({ client, queryClient });
