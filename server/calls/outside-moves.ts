import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AuditLog } from '../audit/log';
import { repeat, type Stop } from '../repeat';
import type { Gate } from './gate';
import type { CallRecord } from './record';
import { movesOf } from './watch/call-moves';
import { CallFollower } from './watch/follow-calls';
import { Ledger } from './watch/ledger';
import { stampBranches } from './watch/ref-stamp';

const INTERVAL_MS = 1000;
const REPOSITORIES_PER_ROUND = 50;

interface Look {
  repo: string;
  gitDir: string;
  branches: Record<string, string>;
  /** The branches that calls were moving around the time of the look. */
  inMotion: Set<string>;
}

const watchers = new WeakMap<AuditLog, Watcher>();

/** Records the moves of branches that no call explains. It takes no lock, so no call ever waits for it. */
export function watchRepositories(gate: Gate): Stop {
  const watcher = new Watcher(gate);
  watchers.set(gate.log, watcher);
  const stop = repeat('watching repositories', INTERVAL_MS, gate.logger, () => watcher.round());
  const unsubscribe = gate.log.subscribe(({ type, callId }, own) => {
    if (own && callId && type === 'call.succeeded') watcher.notice(callId).catch(() => {});
  });
  return async () => {
    unsubscribe();
    await Promise.all([watcher.stop(), stop()]);
  };
}

/** Resolves once what has happened so far is recorded. */
export const lookAtRepositories = async ({ log }: Gate): Promise<void> => watchers.get(log)?.round();

class Watcher {
  private readonly stopping = new AbortController();
  private readonly mayHaveChanged = new Map<string, () => boolean>();
  private follower: CallFollower | undefined;
  private current: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | undefined;
  private position = 0;

  constructor(private readonly gate: Gate) {}

  /** Rounds run one at a time, and those who ask during one share the next. */
  round(): Promise<void> {
    if (this.next) return this.next;
    this.next = this.current.then(() => {
      this.next = undefined;
      return this.stopping.signal.aborted ? undefined : this.run();
    });
    this.current = this.next.catch(() => {});
    return this.next;
  }

  /** Nothing can be said of a repository until its first look, so that one does not wait for the next round. */
  async notice(callId: string): Promise<void> {
    // The agent's reply goes first.
    await nextTurn();
    const { repo, tool } = await this.gate.store.get(callId);
    if (repo && (tool === 'git_clone' || !this.follower?.gitDirs.has(repo))) await this.round();
  }

  /** Gives a round under way a moment: without a first look, moves made while the server is down would be missed. */
  async stop(): Promise<void> {
    const deadline = setTimeout(() => this.stopping.abort(), INTERVAL_MS);
    await this.current;
    clearTimeout(deadline);
    this.stopping.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    this.follower ??= await CallFollower.load(this.gate);
    const active = new Set<string>();
    await this.follower.catchUp(signal, ({ repo }) => repo && active.add(repo));

    const looks = new Map<string, Look>();
    for (const repo of this.due([...this.follower.gitDirs.keys()], active)) {
      const gitDir = this.follower.gitDirs.get(repo) as string;
      if (signal.aborted || this.mayHaveChanged.get(repo)?.() === false) continue;
      this.mayHaveChanged.set(repo, await stampBranches(gitDir));
      // One that is gone or refused shows as that on the Repositories page.
      const state = looks.has(gitDir) ? undefined : await this.gate.toolbox.stateOf(repo).catch(() => undefined);
      if (state) looks.set(gitDir, { repo, gitDir, branches: state.branches, inMotion: new Set() });
    }
    if (looks.size === 0) return;

    // A call that moved a branch during the looks is either still running, or is met while catching up.
    const excuse = (record: CallRecord) => {
      const look = looks.get(record.lockKey ?? '');
      if (!look || record.actionClass === 'vcs.read') return;
      this.mayHaveChanged.delete(look.repo);
      if (record.tool === 'git_clone') looks.delete(look.gitDir);
      for (const { branch } of movesOf(record)) look.inMotion.add(branch);
    };
    try {
      for (const { id, status, node } of [...this.gate.open.all()])
        if (status === 'running' && this.gate.isOwn(node)) excuse(await this.gate.store.get(id));
      await this.follower.catchUp(signal, excuse);
      for (const look of looks.values()) if (!signal.aborted) await this.record(look);
    } catch (error) {
      for (const { repo } of looks.values()) this.mayHaveChanged.delete(repo);
      throw error;
    }
  }

  /** Those with new calls, and the next few of the others in turn, which bounds the cost of a round. */
  private due(known: string[], active: Set<string>): Set<string> {
    if (this.position >= known.length) this.position = 0;
    const inTurn = known.slice(this.position, this.position + REPOSITORIES_PER_ROUND);
    this.position += REPOSITORIES_PER_ROUND;
    return new Set([...known.filter((repo) => active.has(repo)).slice(-REPOSITORIES_PER_ROUND), ...inTurn]);
  }

  private async record({ repo, gitDir, branches, inMotion }: Look): Promise<void> {
    const ledger = await Ledger.open(this.gate, gitDir);
    ledger.compare(branches, inMotion);
    if (ledger.hasChanges) await this.gate.log.write((transaction) => ledger.save(transaction, repo));
  }
}
