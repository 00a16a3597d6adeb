import { canonicalJson, type JsonObject, sha256 } from '../json';
import { redactJson } from '../redact';

export const FORMAT_VERSION = 1;

export interface Actor {
  kind: 'agent' | 'user' | 'cli' | 'system';
  /** An agent's name, a person's email, the OS user, or the host. */
  name: string;
  /** How a person signed in. */
  via?: string;
}

export interface EventDraft {
  /** `subject.what-happened`, such as `call.approved` or `agent.revoked`. */
  type: string;
  actor: Actor;
  callId?: string;
  data: JsonObject;
}

/** What the hash covers. */
export interface EventBody extends EventDraft {
  v: number;
  seq: number;
  at: string;
  prev: string;
}

export interface AuditEvent extends EventBody {
  hash: string;
}

export interface Head {
  seq: number;
  hash: string;
}

export const EMPTY_HEAD: Head = { seq: 0, hash: '0'.repeat(64) };

export interface EventRow {
  seq: number;
  at: Date;
  type: string;
  callId: string | null;
  body: string;
  hash: string;
}

/** Makes the link that follows `head`, redacted before it is hashed. */
export function chain(head: Head, draft: EventDraft, at: Date): { event: AuditEvent; row: EventRow } {
  const link = { v: FORMAT_VERSION, seq: head.seq + 1, at: at.toISOString(), prev: head.hash };
  const content: EventBody = { ...draft, data: redactJson(draft.data), ...link };
  const body = canonicalJson(content);
  const hash = sha256(body);
  return {
    event: { ...content, hash },
    row: { seq: link.seq, at, type: draft.type, callId: draft.callId ?? null, body, hash },
  };
}

export const eventOf = ({ body, hash }: Pick<EventRow, 'body' | 'hash'>): AuditEvent => ({ ...JSON.parse(body), hash });
