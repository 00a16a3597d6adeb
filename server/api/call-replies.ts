import type { Principal } from '../auth/principal';
import type { Call } from '../calls/call';
import { inAgentPaths, present } from '../calls/present';
import type { CallRecord } from '../calls/record';
import type { Status } from '../calls/status';
import { noSuchCall } from '../calls/store';
import type { Services } from './services';

interface Caller {
  services: Services;
  principal: Principal;
}

/** Another agent's call looks like no call at all. */
export async function visibleCall({ services, principal }: Caller, id: string): Promise<CallRecord> {
  const record = await services.store.get(id);
  if (principal.kind === 'agent' && record.agent !== principal.name) throw noSuchCall(id);
  return record;
}

export function replyWith({ services, principal }: Caller, record: CallRecord): Call {
  const call = present(record, services.publicUrl);
  return principal.kind === 'agent' ? inAgentPaths(call, principal) : call;
}

export interface Patience {
  seconds: number;
  until?: (status: Status) => boolean;
  signal?: AbortSignal;
}

export const needsPerson = (status: Status): boolean => status === 'pending';

/** How long an operator's request waits for git before it answers with the running call. */
export const A_MOMENT: Patience = { seconds: 2, until: needsPerson };

/** Holds the reply until the call is final. The agent that made a read gets what it returned, once. */
export async function replyWhenDone(caller: Caller, id: string, { seconds, ...options }: Patience): Promise<Call> {
  const { activity, store } = caller.services;
  const isAgent = caller.principal.kind === 'agent';
  if (isAgent) activity.noteAgent(id, seconds);
  await activity.wait(id, seconds, options);
  if (isAgent) activity.noteAgent(id, 0);
  const record = await store.get(id);
  const call = replyWith(caller, record);
  const returned = isAgent && record.returned && !options.signal?.aborted && activity.takeReadResult(id);
  return returned ? { ...call, result: returned } : call;
}
