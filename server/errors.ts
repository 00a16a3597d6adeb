import type { JsonObject } from './json';

const REFUSAL_STATUS = {
  'invalid-params': 400,
  'unknown-tool': 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  'method-not-allowed': 405,
  'plan-changed': 409,
  'already-decided': 409,
  'already-exists': 409,
  'idempotency-conflict': 409,
  'undo-conflict': 409,
  'not-undoable': 409,
  'last-admin': 409,
  'too-large': 413,
  'too-many-requests': 429,
  internal: 500,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof REFUSAL_STATUS;

/** A request that was turned away and changed nothing. Its message is for the caller. */
export class Refusal extends Error {
  readonly status: number;

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
    this.status = REFUSAL_STATUS[code];
  }
}

/** Why a call failed, with a code from its tool's contract. `details` become fields of the call's `error`. */
export class ToolError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly details: JsonObject = {},
  ) {
    super(message);
  }
}

/** Stops a command with one line that says what to do. */
export class SetupError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const systemErrorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | null)?.code;
