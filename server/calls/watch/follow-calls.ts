import { type KeyRange, rangesOf } from '../../audit/pages';
import { bySeq, readRows, sqlOf } from '../../audit/rows';
import type { Gate } from '../gate';
import { type CallRecord, recordOf } from '../record';
import { movesOf } from './call-moves';
import { Ledger } from './ledger';

/** With nothing else to store, the cursor is stored only this often. */
const MAX_UNSAVED_EVENTS = 10_000;

type OnWrite = (record: CallRecord) => void;

interface Finished {
  seq: number;
  id: string;
  node: string;
  repo: string;
  createdAt: number;
  /** Null for a read, which moves nothing. */
  state: string | null;
}

/** Brings this host's repositories, and where their branches ought to be, up to date with its finished calls. */
export class CallFollower {
  private saved: number;

  private constructor(
    private readonly gate: Gate,
    private cursor: number,
    /** The git folder of each known working tree. */
    readonly gitDirs: Map<string, string>,
  ) {
    this.saved = cursor;
  }

  static async load(gate: Gate): Promise<CallFollower> {
    const where = { node: gate.node };
    // A host that is new to the log has no calls in it.
    const start = gate.log.head.seq;
    const cursor = (await gate.log.queries.watchCursor.findMany()).find(({ node }) => gate.isOwn(node));
    if (cursor && cursor.node !== gate.node) await takeOver(gate, cursor.node);
    const known = await gate.log.queries.repository.findMany({ where, select: { path: true, gitDir: true } });
    return new CallFollower(gate, cursor?.seq ?? start, new Map(known.map(({ path, gitDir }) => [path, gitDir])));
  }

  /** `onWrite` hears of each finished call that may have changed a repository. */
  async catchUp(signal: AbortSignal, onWrite: OnWrite): Promise<void> {
    const { log } = this.gate;
    for await (const range of rangesOf(log.queries, 'events', { gt: this.cursor, lte: log.head.seq })) {
      if (signal.aborted) return;
      const finished = await this.finishedIn(range);
      if (finished.length > 0 || range.lte - this.saved > MAX_UNSAVED_EVENTS)
        await this.apply(finished, range.lte, onWrite);
      this.cursor = range.lte;
    }
  }

  private async finishedIn({ gt, lte }: KeyRange): Promise<Finished[]> {
    const { database } = this.gate.log;
    const columns = {
      seq: 'version',
      id: 'id',
      node: 'node',
      repo: 'repo',
      createdAt: sqlOf(database).milliseconds('"createdAt"'),
      state: `CASE WHEN "actionClass" <> 'vcs.read' THEN state END`,
    };
    const source = `calls WHERE repo IS NOT NULL AND id IN (
      SELECT "callId" FROM events WHERE seq > $1 AND seq <= $2 AND type IN ('call.succeeded', 'call.interrupted'))`;
    const rows = await readRows<Finished>(database, columns, source, gt, lte);
    return rows.filter(({ node }) => this.gate.isOwn(node)).sort(bySeq);
  }

  private async apply(finished: Finished[], seq: number, onWrite: OnWrite): Promise<void> {
    const { log, store, node } = this.gate;
    const used = new Map<string, { gitDir: string; lastCallAt: Date }>();
    const ledgers = new Map<string, { ledger: Ledger; repo: string }>();
    const cloned = new Set<string>();
    for (const { id, repo, createdAt, state } of finished) {
      const known = used.get(repo)?.gitDir ?? this.gitDirs.get(repo);
      const record = state ? recordOf({ state }) : known ? undefined : await store.get(id);
      const gitDir = record?.lockKey ?? known;
      if (!gitDir) continue;
      if (known || record?.status === 'succeeded') used.set(repo, { gitDir, lastCallAt: new Date(createdAt) });
      if (!record) continue;
      onWrite(record);
      if (record.tool === 'git_clone') cloned.add(gitDir);
      for (const move of movesOf(record)) {
        const entry = ledgers.get(gitDir) ?? { ledger: await Ledger.open(this.gate, gitDir), repo };
        ledgers.set(gitDir, entry);
        entry.ledger.follow(move);
      }
    }
    await log.write(async (transaction) => {
      const { repository, watchCursor } = transaction.queries;
      for (const [path, update] of used)
        await repository.upsert({ where: { node_path: { node, path } }, create: { node, path, ...update }, update });
      for (const [gitDir, { ledger, repo }] of ledgers)
        if (ledger.isWatched && !cloned.has(gitDir)) await ledger.save(transaction, repo);
      // A clone is a new repository, even in the place of an old one.
      for (const gitDir of cloned) await Ledger.forget(transaction, { node, gitDir });
      await watchCursor.upsert({ where: { node }, create: { node, seq }, update: { seq } });
    });
    this.saved = seq;
    for (const [path, { gitDir }] of used) this.gitDirs.set(path, gitDir);
  }
}

/** Carries over what this host knew under its former name. */
function takeOver({ log, node }: Gate, former: string): Promise<void> {
  const change = { where: { node: former }, data: { node } };
  return log.write(async ({ queries }) => {
    await queries.watchCursor.updateMany(change);
    await queries.repository.updateMany(change);
    await queries.watchedGitDir.updateMany(change);
    await queries.branchTip.updateMany(change);
  });
}
