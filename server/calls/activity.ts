import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../json';
import { redactJson } from '../redact';
import type { Progress } from '../tools/tool';
import type { OpenCalls } from './open-calls';
import { isFinal, type Status } from './status';

/** A model needs a while between one wait and the next. */
const STILL_WAITING_MS = 45_000;

/** What is known of this host's calls that is never stored: who waits, how far git is, and what a read returned. */
export class Activity extends EventEmitter<{ progress: [callId: string, progress: Progress] }> {
  private readonly waiters = new Map<string, Set<() => void>>();
  private readonly agentSeenUntil = new Map<string, number>();
  private readonly progress = new Map<string, Progress>();
  private readonly readResults = new LRUCache<string, JsonObject>({ maxSize: 64 * 1024 * 1024, ttl: 3600_000 });
  private closed = false;

  constructor(private readonly open: OpenCalls) {
    super();
    this.setMaxListeners(0);
    open.onStatus(({ id, status }) => {
      if (status !== 'running') this.progress.delete(id);
      if (isFinal(status)) this.agentSeenUntil.delete(id);
      for (const wake of this.waiters.get(id) ?? []) wake();
    });
  }

  /** Resolves when the call is final or `until` holds, the time is up, the caller is gone or the server stops. */
  async wait(
    id: string,
    seconds: number,
    { until, signal }: { until?: (status: Status) => boolean; signal?: AbortSignal } = {},
  ) {
    const isOver = () => {
      const call = this.open.get(id);
      return this.closed || signal?.aborted || !call || until?.(call.status);
    };
    if (seconds === 0 || isOver()) return;
    const waiters = this.waiters.get(id) ?? new Set();
    this.waiters.set(id, waiters);
    await new Promise<void>((resolve) => {
      const finish = () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', finish);
        waiters.delete(wake);
        if (waiters.size === 0) this.waiters.delete(id);
        resolve();
      };
      const wake = () => isOver() && finish();
      const timer = setTimeout(finish, seconds * 1000);
      signal?.addEventListener('abort', finish);
      waiters.add(wake);
    });
  }

  /** The agent is taken to be waiting for `seconds` from now, and a little longer. */
  noteAgent(id: string, seconds: number): void {
    if (this.open.get(id)) this.agentSeenUntil.set(id, Date.now() + seconds * 1000 + STILL_WAITING_MS);
  }

  isAgentWaiting(id: string): boolean {
    return (this.agentSeenUntil.get(id) ?? 0) > Date.now();
  }

  report(id: string, progress: Progress): void {
    const shown = redactJson(progress);
    this.progress.set(id, shown);
    this.emit('progress', id, shown);
  }

  progressOf(id: string): Progress | null {
    return this.progress.get(id) ?? null;
  }

  holdReadResult(id: string, result: JsonObject, size: number): void {
    this.readResults.set(id, result, { size });
  }

  /** Everyone who was waiting gets it; then it is forgotten. */
  takeReadResult(id: string): JsonObject | undefined {
    const result = this.readResults.get(id);
    if (result) setImmediate(() => this.readResults.delete(id));
    return result;
  }

  /** Answers every waiter now. */
  close(): void {
    this.closed = true;
    for (const waiters of this.waiters.values()) for (const wake of waiters) wake();
  }
}
