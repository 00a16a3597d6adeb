import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { sendJson } from '../http';

/**
 * Answers one request of the 2025 protocol: as plain JSON, or as an event stream once progress comes first.
 * The SDK's own stateless transport must choose between the two beforehand, and goes through web streams.
 */
export class ReplyTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;

  constructor(private readonly response: ServerResponse) {
    response.once('close', () => response.writableEnded || this.close());
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    const { response } = this;
    const isAnswer = !('method' in message);
    if (response.writableEnded) return;
    if (isAnswer && !response.headersSent) return sendJson(response, 200, message);
    this.stream().write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
    if (isAnswer) response.end();
  }

  /** Ends the request with no answer, which aborts its handler. */
  async close(): Promise<void> {
    if (!this.response.writableEnded) this.stream().end();
    this.onclose?.();
  }

  private stream(): ServerResponse {
    const { response } = this;
    if (response.headersSent) return response;
    return response.writeHead(200, { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
  }
}
