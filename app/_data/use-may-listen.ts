import { useEffect, useState } from 'react';

/**
 * Over HTTP/1.1 a browser allows six connections to a server, so a live feed in every tab would lock the seventh
 * out. Visible tabs listen, and so does one hidden tab, for the count in its title and for notifications.
 */
export function useMayListen(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  const [hasLock, setHasLock] = useState(false);

  useEffect(() => {
    const unmounted = new AbortController();
    const { signal } = unmounted;
    document.addEventListener('visibilitychange', () => setVisible(!document.hidden), { signal });
    // Locks are missing on a plain-HTTP address other than loopback.
    navigator.locks
      ?.request('live-feed', { signal }, () => {
        setHasLock(true);
        return new Promise((release) => signal.addEventListener('abort', release));
      })
      .catch(() => setHasLock(false));
    return () => unmounted.abort();
  }, []);

  return visible || hasLock;
}
