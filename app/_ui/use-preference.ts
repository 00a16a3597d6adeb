import { useSyncExternalStore } from 'react';

function watchStorage(notify: () => void) {
  addEventListener('storage', notify);
  return () => removeEventListener('storage', notify);
}

/** A choice that this browser remembers, the same in all its tabs. The first of `choices` is the default. */
export function usePreference<const Value extends string>(key: string, choices: readonly [Value, ...Value[]]) {
  const value = useSyncExternalStore(
    watchStorage,
    () => choices.find((choice) => choice === localStorage.getItem(key)) ?? choices[0],
    () => choices[0],
  );
  function choose(choice: Value) {
    localStorage.setItem(key, choice);
    // The browser tells only the other tabs.
    dispatchEvent(new StorageEvent('storage', { key }));
  }
  return [value, choose] as const;
}
