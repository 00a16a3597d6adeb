import { type Connection, isUnfinished, type Submission } from './connection';
import type { Call } from './contract';
import { CountersignError } from './errors';

/** Under the idle time-out of common proxies. */
const LONG_POLL_SECONDS = 25;
const READ_ATTEMPTS = 3;

export interface Following {
  retrySeconds: number;
  /** When to stop waiting and return the call as it stands, in `Date.now()` terms. */
  deadline?: number;
  /** Stops waiting, and withdraws the call unless it has started. */
  signal?: AbortSignal;
  onPending?(call: Call): void;
}

/** What a read returned is kept only in the server's memory, until it is sent once. */
const lostItsResult = ({ status, result }: Call) => status === 'succeeded' && result === null;

/** Submits a call and follows it to its end. */
export async function runCall(connection: Connection, submission: Submission, following: Following): Promise<Call> {
  const { retrySeconds, deadline, signal } = following;
  // With no `wait` a pending call is answered at once, which gives the id that withdrawing it needs.
  const wait = deadline === undefined ? undefined : 0;
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
    signal?.throwIfAborted();
    const request = attempt === 0 ? submission : { ...submission, idempotencyKey: undefined };
    const call = await follow(connection, await connection.submit(request, { wait, retrySeconds, signal }), following);
    if (!lostItsResult(call)) return call;
  }
  throw new CountersignError('unreachable', `The result of ${submission.tool} was lost ${READ_ATTEMPTS} times.`);
}

export async function follow(connection: Connection, first: Call, following: Following): Promise<Call> {
  const { retrySeconds, deadline = Infinity, signal, onPending } = following;
  let call = first;
  let announced: string | undefined;
  try {
    while (isUnfinished(call)) {
      if (call.status === 'pending' && call.plan?.digest !== announced) {
        announced = call.plan?.digest;
        onPending?.(call);
      }
      const wait = Math.min(LONG_POLL_SECONDS, (deadline - Date.now()) / 1000);
      if (wait <= 0) break;
      call = await connection.get(call.id, { wait, retrySeconds, signal });
    }
    return call;
  } catch (error) {
    if (signal?.aborted) await connection.cancel(call.id, { retrySeconds: 0 }).catch(() => undefined);
    if (!(error instanceof CountersignError)) throw error;
    throw new CountersignError(error.code, `${error.message} Call ${call.id} was last seen ${call.status}.`, call);
  }
}
