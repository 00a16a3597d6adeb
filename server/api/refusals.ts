import { TRPCError } from '@trpc/server';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import { ZodError } from 'zod';
import { messageOf, Refusal, type RefusalCode } from '../errors';
import { redact } from '../redact';
import { describeIssues } from '../tools/params';

const TRPC_CODES: Record<number, TRPCError['code']> = {
  400: 'BAD_REQUEST',
  401: 'UNAUTHORIZED',
  403: 'FORBIDDEN',
  404: 'NOT_FOUND',
  405: 'METHOD_NOT_SUPPORTED',
  409: 'CONFLICT',
  413: 'PAYLOAD_TOO_LARGE',
  429: 'TOO_MANY_REQUESTS',
  503: 'SERVICE_UNAVAILABLE',
};

const OF_TRPC_STATUS: Record<number, RefusalCode> = {
  400: 'invalid-params',
  404: 'not-found',
  405: 'method-not-allowed',
  413: 'too-large',
  415: 'invalid-params',
};

const isDatabaseError = (error: unknown) =>
  error instanceof Error && /^(PrismaClient|DriverAdapter|Sqlite)/.test(error.name);

export const bodyTooLarge = (limit?: number) =>
  new Refusal('too-large', `The request body is over the limit${limit ? ` of ${limit} bytes` : ''} (max-body-bytes).`);

/** The one place where any error becomes what a caller is told. */
export function refusalOf(error: unknown): Refusal {
  const cause = error instanceof TRPCError ? error.cause : error;
  if (cause instanceof Refusal) return cause;
  const code = error instanceof TRPCError && OF_TRPC_STATUS[getHTTPStatusCodeFromError(error)];
  if (code === 'too-large') return bodyTooLarge();
  if (code) return new Refusal(code, cause instanceof ZodError ? describeIssues(cause) : messageOf(error));
  if (isDatabaseError(cause)) {
    const reason = messageOf(cause).trim().split('\n').at(-1);
    return new Refusal('unavailable', `The database cannot be used right now (${reason}). Try again shortly.`, 2);
  }
  return new Refusal('internal', "The server failed unexpectedly. The server's log has the details.");
}

export const bodyOf = ({ code, message }: Refusal) => ({ code, message: redact(message).slice(0, 4000) });

export const trpcErrorOf = (refusal: Refusal): TRPCError =>
  new TRPCError({ code: TRPC_CODES[refusal.status] ?? 'INTERNAL_SERVER_ERROR', cause: refusal });
