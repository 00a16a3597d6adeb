import type { AuditLog } from '../audit/log';
import { type CallRecord, type Patch, recordOf } from './record';
import { isFinal, UNFINISHED } from './status';

export type OpenCall = Pick<CallRecord, 'id' | 'agent' | 'node' | 'status' | 'fingerprint' | 'expiresAt' | 'undoOf'>;

const PAGE = 1000;

/** A small index of every unfinished call on any host, kept true by following the log. */
export class OpenCalls {
  private readonly byId = new Map<string, OpenCall>();
  private readonly byFingerprint = new Map<string, OpenCall>();
  private readonly countByAgent = new Map<string, number>();
  private readonly listeners = new Set<(call: OpenCall) => void>();

  static async load(log: AuditLog): Promise<OpenCalls> {
    const open = new OpenCalls();
    for (const status of UNFINISHED) {
      for (let after: number | undefined = 0; after !== undefined; ) {
        const where: object = { status, seq: { gt: after } };
        const rows = await log.queries.call.findMany({
          where,
          orderBy: { seq: 'asc' },
          take: PAGE,
          select: { seq: true, state: true },
        });
        for (const record of rows.map(recordOf)) open.add(record.id, record);
        after = rows[PAGE - 1]?.seq;
      }
    }
    log.subscribe(({ type, callId, data }) => {
      if (!callId) return;
      if (type === 'call.submitted') open.add(callId, data as unknown as CallRecord);
      open.update(callId, data);
    });
    return open;
  }

  get(id: string): OpenCall | undefined {
    return this.byId.get(id);
  }

  all(): Iterable<OpenCall> {
    return this.byId.values();
  }

  identicalTo(fingerprint: string): OpenCall | undefined {
    return this.byFingerprint.get(fingerprint);
  }

  countOf(agent: string): number {
    return this.countByAgent.get(agent) ?? 0;
  }

  /** Hears of each change of status, the final one too. */
  onStatus(listener: (call: OpenCall) => void): void {
    this.listeners.add(listener);
  }

  private add(id: string, { agent, node, status, fingerprint, expiresAt, undoOf }: CallRecord): void {
    if (this.byId.has(id)) return;
    const call = { id, agent, node, status, fingerprint, expiresAt, undoOf };
    this.byId.set(id, call);
    if (fingerprint) this.byFingerprint.set(fingerprint, call);
    this.countByAgent.set(agent, this.countOf(agent) + 1);
  }

  private update(id: string, { status, expiresAt }: Patch): void {
    const call = this.byId.get(id);
    if (!call || !status) return;
    call.status = status;
    call.expiresAt = expiresAt ?? call.expiresAt;
    if (isFinal(status)) {
      this.byId.delete(id);
      if (call.fingerprint && this.byFingerprint.get(call.fingerprint) === call)
        this.byFingerprint.delete(call.fingerprint);
      this.countByAgent.set(call.agent, this.countOf(call.agent) - 1);
    }
    for (const listener of this.listeners) listener(call);
  }
}
