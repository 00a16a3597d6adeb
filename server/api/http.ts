import type { IncomingMessage, ServerResponse } from 'node:http';
import getRawBody from 'raw-body';
import { Refusal } from '../errors';
import { bodyOf, bodyTooLarge } from './refusals';

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  const text = JSON.stringify(value ?? {});
  response.writeHead(status, {
    'Content-Type': 'application/json; charset=utf-8',
    'Content-Length': Buffer.byteLength(text),
  });
  response.end(text);
}

export function sendRefusal(response: ServerResponse, refusal: Refusal): void {
  // Cutting the connection is the only way left to say that a stream is incomplete.
  if (response.headersSent) return void response.destroy();
  if (refusal.retryAfterSeconds) response.setHeader('Retry-After', refusal.retryAfterSeconds);
  if (refusal.status === 401) response.setHeader('WWW-Authenticate', 'Bearer');
  sendJson(response, refusal.status, { error: bodyOf(refusal) });
}

/** Undefined for an empty body. */
export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const bytes = await getRawBody(request, { limit, length: request.headers['content-length'] }).catch((error) => {
    // Left unread, the rest of the body would keep the client from seeing the answer.
    request.resume();
    if (error.type !== 'entity.too.large')
      throw new Refusal('invalid-params', `The body could not be read: ${error.message}.`);
    throw bodyTooLarge(limit);
  });
  try {
    return bytes.length === 0 ? undefined : JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    // The parser quotes the text around the fault, which may be part of a credential.
    const place = /at position \d+/.exec(String(error))?.[0];
    throw new Refusal('invalid-params', `The body is not valid JSON in UTF-8${place ? ` (${place})` : ''}.`);
  }
}
