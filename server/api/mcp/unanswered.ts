import type { Call } from '../../calls/call';
import { canonicalJson } from '../../json';
import type { ToolCall } from './backend';

const KEPT_MS = 10 * 60_000;

interface Entry {
  repo?: string;
  submitted: Promise<Call>;
  waiters: number;
  leftAt: number;
}

export interface Attempt {
  submitted: Promise<Call>;
  isRepeat: boolean;
  end(outcome: { answered: boolean }): void;
}

/**
 * One agent's writes to which it has heard no answer. MCP has no idempotency key, and a client that timed out does
 * not know the call's id: when it asks again it must get that call, even if it has finished meanwhile.
 */
export class Unanswered {
  private readonly entries = new Map<string, Entry>();

  attempt({ tool, params, repo }: ToolCall, submit: () => Promise<Call>): Attempt {
    const key = canonicalJson({ tool, params, repo });
    this.forget(({ leftAt }) => Date.now() - leftAt > KEPT_MS);
    const earlier = this.entries.get(key);
    // After another write there, the same words are a new request: switch to a, to b, and to a again.
    if (!earlier) this.forget((entry) => entry.repo === repo);
    const entry = earlier ?? { repo, submitted: submit(), waiters: 0, leftAt: 0 };
    const isRepeat = earlier?.waiters === 0;
    const drop = () => this.entries.get(key) === entry && this.entries.delete(key);
    if (!earlier) entry.submitted.catch(drop);
    this.entries.set(key, entry);
    entry.waiters++;
    return {
      submitted: entry.submitted,
      isRepeat,
      end({ answered }) {
        entry.waiters--;
        entry.leftAt = Date.now();
        if (answered) drop();
      },
    };
  }

  private forget(isStale: (entry: Entry) => boolean): void {
    for (const [key, entry] of this.entries) if (entry.waiters === 0 && isStale(entry)) this.entries.delete(key);
  }
}
