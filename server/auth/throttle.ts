import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../errors';

/** Where a request came from. */
export interface Source {
  /** The other end of the connection. */
  peer: string;
  /** The same, or what a proxy says of its client. Whoever can reach the port directly can make that up. */
  address: string;
}

const perMinute = (points: number) => new RateLimiterMemory({ points, duration: 60 });

/** Slows down the guessing of passwords. */
export class Throttle {
  private readonly byAddress = perMinute(30);
  private readonly byPeer = perMinute(150);
  private readonly byEmail = perMinute(5);
  private readonly byKnownBrowser = perMinute(5);

  /**
   * Counts a try before it is checked, so that parallel guesses get no more than serial ones, and returns the function
   * that takes it back. A person's own browser has its own count: nobody else's guesses can lock them out.
   */
  async count(email: string, { address, peer }: Source, isKnownBrowser: boolean): Promise<() => Promise<unknown>> {
    const counts: [RateLimiterMemory, string][] = isKnownBrowser
      ? [[this.byKnownBrowser, email]]
      : [
          [this.byAddress, address],
          [this.byPeer, peer],
          [this.byEmail, email],
        ];
    // In turn, so that a client past its own limit uses up nothing that it shares with others.
    for (const [limiter, key] of counts) await limiter.consume(key).catch(refuse);
    return () => Promise.all(counts.map(([limiter, key]) => limiter.reward(key)));
  }
}

function refuse({ msBeforeNext }: RateLimiterRes): never {
  const seconds = Math.ceil(msBeforeNext / 1000);
  throw new Refusal('too-many-requests', `Too many failed sign-ins. Try again in ${seconds} seconds.`, seconds);
}
