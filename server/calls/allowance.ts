import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../errors';
import type { Gate } from './gate';

const BYTES_PER_CALL = 1024;

/** Holds each agent to its limits on how much it asks. */
export class Allowance {
  private readonly arriving = new Map<string, number>();
  private readonly perMinute;

  constructor(private readonly gate: Pick<Gate, 'limits' | 'open'>) {
    this.perMinute = new RateLimiterMemory({ points: gate.limits.maxCallsPerMinute, duration: 60 });
  }

  /** A large request counts for more, since even one that fails stays in the log for good. */
  async spend(agent: string, bytes: number): Promise<void> {
    const limit = this.gate.limits.maxCallsPerMinute;
    const calls = Math.min(limit, Math.ceil(bytes / BYTES_PER_CALL));
    await this.perMinute.consume(agent, calls).catch(({ msBeforeNext }: RateLimiterRes) => {
      const message = `More than ${limit} calls in a minute, each KiB of a request counting as one (max-calls-per-minute). Slow down.`;
      throw new Refusal('too-many-requests', message, Math.ceil(msBeforeNext / 1000));
    });
  }

  /** Counts the call as unfinished while `create` records it. */
  async withRoom<Created>(agent: string, create: () => Promise<Created>): Promise<Created> {
    const arriving = () => this.arriving.get(agent) ?? 0;
    const limit = this.gate.limits.maxUnfinishedCalls;
    if (this.gate.open.countOf(agent) + arriving() >= limit) {
      const message = `You have ${limit} unfinished calls, which is the limit (max-unfinished-calls). Wait for some, or cancel them.`;
      throw new Refusal('too-many-requests', message, 10);
    }
    this.arriving.set(agent, arriving() + 1);
    return create().finally(() => this.arriving.set(agent, arriving() - 1));
  }
}
