import type { QueryFilters } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { AuditEvent } from '../../server/audit/event';
import type { Call } from '../../server/calls/call';
import type { Progress } from '../../server/tools/tool';
import { applyToQueue, useInbox } from './inbox';
import { client, queryClient, trpc } from './trpc';
import { useMayListen } from './use-may-listen';

const RECONNECT_MS = 1000;
const REFRESH_MS = 500;

interface LiveEvent {
  event: Pick<AuditEvent, 'seq' | 'at' | 'type' | 'actor' | 'callId'>;
  call?: Call;
}

interface LiveProgress {
  callId: string;
  progress: Progress;
}

const listeners = new Set<(message: LiveEvent | LiveProgress) => void>();

function useLiveMessages(listener: (message: LiveEvent | LiveProgress) => void) {
  const onMessage = useEffectEvent(listener);
  useEffect(() => {
    listeners.add(onMessage);
    return () => void listeners.delete(onMessage);
  }, []);
}

/** Hears each audit event once and in order, also those from while the connection was down. */
export function useLiveEvents(listener: (event: LiveEvent) => void) {
  useLiveMessages((message) => 'event' in message && listener(message));
}

export function useLiveProgress(callId: string): Progress | undefined {
  const [latest, setLatest] = useState<LiveProgress>();
  useLiveMessages((message) => 'progress' in message && message.callId === callId && setLatest(message));
  return latest?.callId === callId ? latest.progress : undefined;
}

/** Fetches queries again after matching events: at once, and then at most twice a second during a burst. */
export function useLiveRefresh(queries: QueryFilters, matches: (event: LiveEvent) => boolean) {
  const state = useRef({ busy: false, stale: false }).current;
  async function refresh() {
    state.busy = true;
    while (state.stale) {
      state.stale = false;
      // A first fetch that is under way may have been answered before the event, and would not be repeated.
      await queryClient.cancelQueries(queries);
      await queryClient.invalidateQueries(queries);
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    }
    state.busy = false;
  }
  useLiveEvents((event) => {
    if (!matches(event)) return;
    state.stale = true;
    if (!state.busy) void refresh();
  });
}

export type Connection = 'connecting' | 'live' | 'down';

/** Holds the one live connection. The shell calls it; pages listen through the hooks above. */
export function useLiveConnection(): Connection {
  const loadedSeq = useInbox().data?.seq;
  const mayListen = useMayListen();
  const lastSeq = useRef(0);
  const [connection, setConnection] = useState<Connection>('connecting');

  useEffect(() => {
    if (loadedSeq === undefined || !mayListen) return;
    let retry: ReturnType<typeof setTimeout> | undefined;
    let subscription: { unsubscribe(): void };

    // EventSource gives up for good on an answer such as a proxy's 502, so reconnecting is done here.
    function reconnect() {
      if (retry) return;
      setConnection('down');
      retry = setTimeout(connect, RECONNECT_MS);
      subscription.unsubscribe();
      void queryClient.invalidateQueries(trpc.auth.state.pathFilter());
    }

    function connect() {
      retry = undefined;
      subscription = client.live.feed.subscribe(
        { afterSeq: Math.max(loadedSeq ?? 0, lastSeq.current) },
        {
          onStarted() {
            setConnection('live');
            void queryClient.invalidateQueries({ predicate: (query) => query.state.error !== null });
          },
          onData(item) {
            const message = 'data' in item ? item.data : item;
            if ('event' in message) {
              lastSeq.current = message.event.seq;
              if (message.call) applyToQueue(message.call);
            }
            for (const listener of listeners) listener(message);
          },
          onConnectionStateChange: ({ error }) => error && reconnect(),
          onError: reconnect,
          onStopped: reconnect,
        },
      );
    }

    connect();
    addEventListener('offline', reconnect);
    return () => {
      removeEventListener('offline', reconnect);
      clearTimeout(retry);
      subscription.unsubscribe();
    };
  }, [loadedSeq, mayListen]);

  return connection;
}
