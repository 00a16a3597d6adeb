import { LRUCache } from 'lru-cache';
import type { AuditEvent } from '../audit/event';
import type { AuditLog } from '../audit/log';
import type { Patch } from '../calls/record';
import { isFinal } from '../calls/status';

/** Counts from the start, so that `/metrics` can load its library at the first scrape and still miss nothing. */
export class Tally {
  /** Events that this host wrote, by type. */
  readonly events = new Map<string, number>();
  /** Calls that this host took and that ended, by `tool status`. */
  readonly outcomes = new Map<string, number>();
  onDuration = (_phase: 'decision' | 'run', _tool: string, _seconds: number) => {};
  private readonly calls = new LRUCache<string, { tool: string; status: string; since: number }>({ max: 20_000 });

  constructor(log: AuditLog) {
    log.subscribe((event, own) => {
      if (own) increment(this.events, event.type);
      if (event.callId) this.follow(event.callId, event, own);
    });
  }

  private follow(callId: string, { type, at, data }: AuditEvent, own: boolean): void {
    const { status, tool: submitted } = data as Patch;
    const before = this.calls.get(callId);
    const tool = own && type === 'call.submitted' ? submitted : before?.tool;
    if (!tool || !status || status === before?.status) return;
    const since = Date.parse(at);
    const seconds = (since - (before?.since ?? since)) / 1000;
    if (before?.status === 'running') this.onDuration('run', tool, seconds);
    if (before?.status === 'pending' && ['approved', 'denied'].includes(status))
      this.onDuration('decision', tool, seconds);
    if (!isFinal(status)) return void this.calls.set(callId, { tool, status, since });
    this.calls.delete(callId);
    increment(this.outcomes, `${tool} ${status}`);
  }
}

const increment = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);
