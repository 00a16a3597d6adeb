import type { Limits } from '../limits';

/** In order of precedence. */
const LANES = ['write', 'network', 'plan', 'read'] as const;
export type Lane = (typeof LANES)[number];

interface Claim {
  lane: Lane;
  host?: string;
}

/** Shares out the git processes, so that neither reads nor one stalled host can take them all. */
export class Slots {
  private readonly held = new Set<Claim>();
  private readonly waiting: Record<Lane, Map<Claim, () => void>> = {
    write: new Map(),
    network: new Map(),
    plan: new Map(),
    read: new Map(),
  };

  constructor(private readonly limits: Pick<Limits, 'maxGitProcesses' | 'maxNetworkProcesses'>) {}

  /** An abort ends the wait: `work` then runs without a slot, and must see the signal and start nothing. */
  async use<Value>(wanted: Claim, work: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    const claim = { ...wanted };
    if (this.fits(claim)) this.held.add(claim);
    else if (!signal?.aborted) await this.wait(claim, signal);
    try {
      return await work();
    } finally {
      this.held.delete(claim);
      this.admit();
    }
  }

  private wait(claim: Claim, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const leave = () => {
        this.waiting[claim.lane].delete(claim);
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      this.waiting[claim.lane].set(claim, leave);
      signal?.addEventListener('abort', leave);
    });
  }

  private admit(): void {
    for (const lane of LANES) {
      for (const [claim, leave] of this.waiting[lane]) {
        if (this.fits(claim)) {
          this.held.add(claim);
          leave();
        } else if (lane !== 'network') break;
      }
    }
  }

  private fits({ lane, host }: Claim): boolean {
    const { maxGitProcesses: max, maxNetworkProcesses } = this.limits;
    const free = max - this.held.size;
    if (free <= 0) return false;
    if (lane === 'write') return true;
    const network = [...this.held].filter((claim) => claim.lane === 'network');
    if (lane === 'network') {
      const maxNetwork = Math.min(maxNetworkProcesses, Math.max(1, max - 1));
      const maxForHost = Math.max(1, Math.floor(maxNetwork * 0.75));
      return network.length < maxNetwork && network.filter((claim) => claim.host === host).length < maxForHost;
    }
    const keptForApproved = Math.ceil(max / (lane === 'read' ? 4 : 8));
    return free > keptForApproved || network.length === this.held.size;
  }
}
