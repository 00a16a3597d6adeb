import { readRows } from '../../audit/rows';
import type { Transaction } from '../../audit/transaction';
import type { Gate } from '../gate';
import { columnText } from '../record';
import { systemActor } from '../steps';
import { type Move, UNKNOWN } from './call-moves';

const MOVES_PER_EVENT = 100;
const RECENT_MOVES = 20;

export type OutsideMove = Move & { at: string };

/** Where one repository's branches ought to be. Changes gather in memory until `save`. */
export class Ledger {
  private readonly changed = new Set<string>();
  private readonly unexplained: Move[] = [];
  private readonly stored: Set<string>;

  private constructor(
    private readonly where: { node: string; gitDir: string },
    private readonly tips: Map<string, string>,
    /** Undefined before the first look. */
    private readonly recent: OutsideMove[] | undefined,
  ) {
    this.stored = new Set(tips.keys());
  }

  static async open({ log, node }: Gate, gitDir: string): Promise<Ledger> {
    const watched = await log.queries.watchedGitDir.findFirst({ where: { node, gitDir } });
    const rows = await readRows<{ branch: string; commit: string }>(
      log.database,
      { branch: 'branch', commit: '"commit"' },
      'branch_tips WHERE node = $1 AND "gitDir" = $2',
      node,
      gitDir,
    );
    const tips = new Map(rows.map(({ branch, commit }) => [branch, commit]));
    return new Ledger({ node, gitDir }, tips, watched ? JSON.parse(watched.recentMoves) : undefined);
  }

  static async forget({ queries }: Transaction, where: { node: string; gitDir: string }): Promise<void> {
    await queries.watchedGitDir.deleteMany({ where });
    await queries.branchTip.deleteMany({ where });
  }

  get isWatched(): boolean {
    return this.recent !== undefined;
  }

  get hasChanges(): boolean {
    return this.changed.size > 0 || !this.isWatched;
  }

  /** A call that found a branch somewhere else shows a move that came just before it. */
  follow({ branch, from, to }: Move): void {
    if (from !== UNKNOWN) this.found(branch, from);
    this.set(branch, to);
  }

  /** `inMotion` are the branches that a call may have been moving while they were read. */
  compare(branches: Record<string, string>, inMotion: Set<string>): void {
    const seen = new Map(Object.entries(branches).map(([branch, commit]) => [columnText(branch), commit]));
    for (const branch of new Set([...this.tips.keys(), ...seen.keys(), ...inMotion])) {
      if (!inMotion.has(branch)) this.found(branch, seen.get(branch) ?? null);
      else if (!this.isWatched) this.set(branch, UNKNOWN);
    }
  }

  async save(transaction: Transaction, repo: string): Promise<void> {
    const { queries, now } = transaction;
    const { where, tips, unexplained } = this;
    const changed = [...this.changed];
    const outdated = changed.filter((branch) => this.stored.has(branch));
    if (outdated.length > 0) await queries.branchTip.deleteMany({ where: { ...where, branch: { in: outdated } } });
    const kept = changed.filter((branch) => tips.has(branch));
    await transaction.rows.insert(
      'branch_tips',
      kept.map((branch) => ({ ...where, branch, commit: tips.get(branch) as string })),
    );
    if (this.isWatched && unexplained.length === 0) return;
    const events = [];
    for (let start = 0; start < unexplained.length; start += MOVES_PER_EVENT) {
      const data = { repo, moves: unexplained.slice(start, start + MOVES_PER_EVENT) };
      events.push(transaction.append({ type: 'repository.moved-outside', actor: systemActor(where.node), data }));
    }
    // From the events, whose text is redacted.
    const noticed = events
      .flatMap(({ data }) => data.moves as Move[])
      .map((move) => ({ ...move, at: now.toISOString() }));
    const recentMoves = JSON.stringify([...noticed.reverse(), ...(this.recent ?? [])].slice(0, RECENT_MOVES));
    await queries.watchedGitDir.upsert({
      where: { node_gitDir: where },
      create: { ...where, recentMoves },
      update: { recentMoves },
    });
  }

  private found(branch: string, commit: string | null): void {
    const expected = this.tips.get(branch) ?? null;
    if (this.isWatched && expected !== UNKNOWN && expected !== commit)
      this.unexplained.push({ branch, from: expected, to: commit });
    this.set(branch, commit);
  }

  private set(branch: string, commit: string | null): void {
    if ((this.tips.get(branch) ?? null) === commit) return;
    this.changed.add(branch);
    if (commit) this.tips.set(branch, commit);
    else this.tips.delete(branch);
  }
}
