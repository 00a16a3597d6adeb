import type { Call } from '../../server/calls/call';
import { STATUS_LOOKS } from '../_ui/status';

/** A decision whose answer the operator should read before going on: it failed, or it came back with a new plan. */
export const needsReading = ({ status, decisions }: Call) =>
  status === 'failed' || status === 'interrupted' || (status === 'pending' && decisions.at(-1)?.void);

export function outcomeOf(call: Call): string {
  if (call.status !== 'pending') return STATUS_LOOKS[call.status].label;
  return needsReading(call) ? 'The plan changed' : 'Approved, and waiting for another person';
}
