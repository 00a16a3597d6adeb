import type { Call, ToolErrorCode } from './contract';

export type ErrorCode =
  | ToolErrorCode
  | ('git-error' | 'outside-workspace' | 'repo-required' | 'not-a-repository' | 'unsafe-repo' | 'timeout')
  | ('denied' | 'expired' | 'cancelled' | 'interrupted')
  | ('invalid-params' | 'unknown-tool' | 'unauthenticated' | 'forbidden' | 'idempotency-conflict' | 'too-large')
  | ('unreachable' | 'hook-failed')
  // Keeps the suggestions above while admitting codes of a newer server.
  | (string & {});

/** A call that ended without success, or a request that never became a call. */
export class CountersignError extends Error {
  override readonly name = 'CountersignError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Absent if nothing was recorded. Its `error` has any further fields, such as `conflicts`. */
    readonly call?: Call,
  ) {
    super(message);
  }
}
