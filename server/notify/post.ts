import { systemErrorCode } from '../errors';
import type { Target } from './seal';

export const TIMEOUT_MS = 15_000;

export interface Answer {
  /** For the delivery log. It repeats nothing of the URL or of the receiver's body. */
  outcome: string;
  status?: number;
  retryAfterMs?: number;
}

/** The headers of Standard Webhooks. The id is the same in every attempt, and the time is the attempt's. */
async function signatureHeaders(secret: string, id: string, body: string) {
  const { Webhook } = await import('standardwebhooks');
  const now = new Date();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
}

export async function post({ url, secret }: Target, message: { id: string; body: string }, stopping?: AbortSignal) {
  const { id, body } = message;
  const signature = secret && (await signatureHeaders(secret, id, body));
  const headers = { 'content-type': 'application/json', 'user-agent': 'Countersign', ...signature };
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = stopping ? AbortSignal.any([stopping, timeout]) : timeout;
  return fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal }).then(answerOf, (error): Answer => {
    if (timeout.aborted) return { outcome: `No answer within ${TIMEOUT_MS / 1000} seconds` };
    if (signal.aborted) return { outcome: 'The server was stopped' };
    return { outcome: `Could not connect (${systemErrorCode(error.cause) ?? 'network error'})` };
  });
}

async function answerOf({ status, headers, body }: Response): Promise<Answer> {
  await body?.cancel().catch(() => {});
  const isRedirect = status >= 300 && status < 400;
  const retryAfter = headers.get('retry-after') ?? '';
  return {
    outcome: `HTTP ${status}${isRedirect ? ' (redirects are not followed)' : ''}`,
    status,
    retryAfterMs: Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now() || 0,
  };
}
