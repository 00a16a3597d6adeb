import { useState } from 'react';
import type { Call } from '../../server/calls/call';

export const mayDecideInBulk = (call: Call): boolean => call.status === 'pending' && call.risk !== 'high';

/** A tick is for one plan of one call: it lapses when the plan changes or the call is decided. */
const tickOf = (call: Call) => `${call.id} ${call.plan?.digest}`;

export function useBulk(rows: Call[]) {
  const [ticks, setTicks] = useState<ReadonlySet<string>>(new Set());
  const has = (call: Call) => mayDecideInBulk(call) && ticks.has(tickOf(call));

  function toggle(call: Call) {
    const next = new Set(ticks);
    if (!next.delete(tickOf(call))) next.add(tickOf(call));
    setTicks(next);
  }

  return {
    calls: rows.filter(has),
    has,
    toggle,
    selectAll: () => setTicks(new Set(rows.map(tickOf))),
    clear: () => setTicks(new Set()),
  };
}

export type Bulk = ReturnType<typeof useBulk>;
