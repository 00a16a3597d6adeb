/** The record does not hold together. `seq` is the first event that can no longer be relied on. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly seq: number | null = null,
  ) {
    super(message);
  }
}

/** For `catch`: a fault becomes a value, and any other error goes on. */
export function asFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  throw error;
}
