import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { useEffect, useState } from 'react';
import type { Call } from '../../../server/calls/call';
import type { CallFilter } from '../../../server/calls/lookup/filter';
import { STATUS_LOOKS } from '../../_ui/status';

const TYPING_MS = 200;

export const ACTION_CLASSES = ['vcs.read', 'vcs.write', 'vcs.remote'] as const;
export const STATUSES = Object.keys(STATUS_LOOKS) as Call['status'][];

/** The names are those of the API, so a query can be carried from the address bar to a script. */
const PARSERS = {
  view: parseAsStringLiteral(['calls', 'events']).withDefault('calls'),
  type: parseAsString,
  q: parseAsString,
  from: parseAsString,
  to: parseAsString,
  status: parseAsStringLiteral(STATUSES),
  actionClass: parseAsStringLiteral(ACTION_CLASSES),
  tool: parseAsString,
  agent: parseAsString,
  decidedBy: parseAsString,
  repo: parseAsString,
  branch: parseAsString,
  remote: parseAsString,
};

export type Filters = ReturnType<typeof useFilters>;

/** `values` are what the controls show; `filter` follows them once typing pauses. */
export function useFilters() {
  const [values, set] = useQueryStates(PARSERS);
  const { view, type, ...ofCalls } = values;
  const inForce = view === 'calls' ? ofCalls : { from: values.from, to: values.to };
  const current = JSON.stringify(Object.fromEntries(Object.entries(inForce).filter(([, value]) => value)));
  const [settled, setSettled] = useState(current);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(current), TYPING_MS);
    return () => clearTimeout(timer);
  }, [current]);
  return {
    values,
    set,
    filter: JSON.parse(settled) as CallFilter,
    isSet: current !== '{}' || (view === 'events' && type !== null),
    clear: () => set({ ...Object.fromEntries(Object.keys(PARSERS).map((name) => [name, null])), view }),
  };
}
