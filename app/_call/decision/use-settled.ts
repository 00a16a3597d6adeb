import { useEffect, useState } from 'react';

const SETTLE_MS = 500;

/** False for the first half second, so that a click or key meant for what was there before does nothing. */
export function useSettled(shown = true): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    if (!shown) return;
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return shown && settled;
}
