import { useSyncExternalStore } from 'react';

function watchFragment(notify: () => void) {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

/** A one-time link carries its token after `#token=`, which keeps it out of servers' logs. */
export const useLinkToken = (): string | null =>
  useSyncExternalStore(
    watchFragment,
    () => new URLSearchParams(location.hash.slice(1)).get('token'),
    () => null,
  );
