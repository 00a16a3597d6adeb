import { setTimeout as sleep } from 'node:timers/promises';
import { ACTION_CLASSES, type Call } from './contract';
import { CountersignError } from './errors';
import { exchange, type Reply } from './http';

export const DEFAULT_URL = 'http://127.0.0.1:4180';

/** Planning a large change comes on top of the wait that was asked for. */
const PLANNING_SECONDS = 120;
const GRACE_SECONDS = 15;
const LONGEST_PAUSE_MS = 1000;
const WORTH_RETRYING = [429, 502, 503, 504];

export interface Submission {
  tool: string;
  params?: Record<string, unknown>;
  repo?: string;
  intent?: string;
  hooksRun?: string[];
  idempotencyKey?: string;
}

export interface Patience {
  /** Seconds for which the server holds its reply until the call is final. */
  wait?: number;
  /** Seconds for which a server that is down or busy is tried again. */
  retrySeconds: number;
  signal?: AbortSignal;
}

export const isRead = (tool: string): boolean => (ACTION_CLASSES as Record<string, string>)[tool] === 'vcs.read';

export const isUnfinished = ({ status }: Call): boolean => ['pending', 'approved', 'running'].includes(status);

export function originOf(url: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return new URL(url).origin;
  throw new TypeError(`The server's URL must look like ${DEFAULT_URL}.`);
}

/** An agent's REST requests. Each is safe to send twice, and is sent again until the server answers. */
export class Connection {
  readonly url: string;

  constructor(
    url: string,
    private readonly token: string,
  ) {
    if (!/^[!-~]+$/.test(token))
      throw new CountersignError(
        'unauthenticated',
        "Set COUNTERSIGN_TOKEN to an agent's token. `countersign agent add NAME` prints one.",
      );
    this.url = originOf(url);
  }

  submit(submission: Submission, patience: Patience): Promise<Call> {
    // A read goes without a key: its result is handed out once, so after a lost reply it has to run again.
    const needsKey = !submission.idempotencyKey && !isRead(submission.tool);
    const key = needsKey && { idempotencyKey: crypto.randomUUID(), joinUnfinished: true };
    return this.request('/calls', { ...submission, ...key, wait: patience.wait }, patience);
  }

  get(id: string, patience: Patience): Promise<Call> {
    return this.request(`/calls/${encodeURIComponent(id)}?wait=${patience.wait ?? 0}`, undefined, patience);
  }

  cancel(id: string, patience: Patience): Promise<Call> {
    return this.request(`/calls/${encodeURIComponent(id)}/cancel`, {}, patience);
  }

  private async request(route: string, body: object | undefined, { wait = 0, retrySeconds, signal }: Patience) {
    const url = new URL(`/api/v1${route}`, this.url);
    const options = {
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      silenceSeconds: wait + (body ? PLANNING_SECONDS : GRACE_SECONDS),
      // A POST that is under way is seen through: its answer names the call to withdraw.
      signal: body ? undefined : signal,
    };
    let giveUpAt: number | undefined;
    let mayHaveArrived = false;
    for (let attempt = 0; ; attempt++) {
      const reply = await exchange(url, options).catch((error: NodeJS.ErrnoException) => error);
      const isLost = reply instanceof Error;
      if (!isLost && !WORTH_RETRYING.includes(reply.status)) return this.callOf(reply);
      signal?.throwIfAborted();
      mayHaveArrived ||= !(isLost && ['ECONNREFUSED', 'ENOTFOUND'].includes(reply.code ?? ''));
      giveUpAt ??= Date.now() + retrySeconds * 1000;
      const askedPauseMs = isLost ? 0 : Number(reply.headers['retry-after']) * 1000;
      const pauseMs = askedPauseMs || Math.min(25 * 2 ** attempt, LONGEST_PAUSE_MS);
      if (Date.now() + pauseMs > giveUpAt) {
        if (!isLost) return this.callOf(reply);
        const doubt = body && mayHaveArrived ? ' The request may have arrived: check before you ask again.' : '';
        throw this.unreachable(`${reply.message || reply.code}`, doubt);
      }
      await sleep(pauseMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }

  private callOf({ status, headers, text }: Reply): Call {
    const body = headers['content-type']?.startsWith('application/json') ? JSON.parse(text) : undefined;
    if (status < 300 && body?.id) return body;
    if (body?.error?.code) throw new CountersignError(body.error.code, body.error.message);
    throw this.unreachable(`something else answered with HTTP ${status}`);
  }

  private unreachable(reason: string, more = ''): CountersignError {
    const advice = 'Start it with `countersign serve`, or correct COUNTERSIGN_URL.';
    return new CountersignError('unreachable', `No Countersign server at ${this.url} (${reason}). ${advice}${more}`);
  }
}
