import { useSyncExternalStore } from 'react';

/** Tailwind's `lg`. */
const wideScreen = () => matchMedia('(min-width: 64rem)');

function watchWidth(notify: () => void) {
  const query = wideScreen();
  query.addEventListener('change', notify);
  return () => query.removeEventListener('change', notify);
}

export const useWideScreen = () =>
  useSyncExternalStore(
    watchWidth,
    () => wideScreen().matches,
    () => true,
  );
