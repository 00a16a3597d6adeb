import { type Connection, isUnfinished, type Submission } from '../../../client/connection';
import { CountersignError } from '../../../client/errors';
import { messageOf, Refusal } from '../../errors';
import type { Backend } from './backend';
import { Unanswered } from './unanswered';

const MAX_RETRY_SECONDS = 10;

/** The call procedures over REST, for the stdio bridge. It rides out a restart within the time an answer may take. */
export function remoteBackend(
  connection: Connection,
  waitSeconds: number,
  prepare: (request: Submission) => Promise<Submission>,
): Backend {
  const retrySeconds = Math.min(waitSeconds / 2, MAX_RETRY_SECONDS);
  return {
    waitSeconds,
    unanswered: new Unanswered(),
    submit: async (request, wait) => connection.submit(await prepare(request), { wait, retrySeconds }),
    async get(id, seconds, cancelled) {
      if (seconds === 0) return connection.get(id, { retrySeconds, signal: cancelled });
      const until = Date.now() + seconds * 1000;
      const overdue = AbortSignal.timeout(Math.ceil(seconds + 1) * 1000);
      const signal = AbortSignal.any([cancelled, overdue]);
      try {
        for (;;) {
          const wait = Math.max(0, until - Date.now()) / 1000;
          const call = await connection.get(id, { wait, retrySeconds: seconds, signal });
          if (!isUnfinished(call) || Date.now() >= until) return call;
        }
      } catch (error) {
        throw overdue.aborted ? new CountersignError('unreachable', 'The server did not answer in time.') : error;
      }
    },
    cancel: (id) => connection.cancel(id, { retrySeconds }),
    explain: (error) => ({
      code: error instanceof CountersignError || error instanceof Refusal ? error.code : 'internal',
      message: messageOf(error),
    }),
  };
}
