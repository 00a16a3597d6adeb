import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { messageOf, ToolError } from '../errors';
import { OutcomeUnknown, PlanOutdated } from '../tools/tool';
import type { Planned } from '../tools/toolbox';
import type { Activity } from './activity';
import type { Gate } from './gate';
import { inspected, OutputTail, succeeded } from './outcome';
import { asToolError } from './planning';
import type { CallRecord } from './record';
import { withFreshPlan } from './replan';
import { RepositoryLocks } from './repository-locks';
import { recheck } from './standing';
import { failed, just, type NextSteps, systemActor } from './steps';

const RECORD_RETRY_MS = 500;
const MAX_AGENTS_AT_WORK = 10_000;

/** Runs this host's approved calls. Git starts only after `running` is on disk, and only the claim's holder writes that. */
export class Runner {
  readonly locks = new RepositoryLocks();
  private readonly claims = new Map<string, Promise<void>>();
  private readonly stops = new Map<string, AbortController>();
  private readonly turns = new LRUCache<string, LimitFunction>({
    max: MAX_AGENTS_AT_WORK,
    memoMethod: () => pLimit(Math.ceil(this.gate.limits.maxGitProcesses / 2)),
  });
  private draining = false;

  constructor(
    private readonly gate: Gate,
    private readonly activity: Activity,
  ) {
    gate.open.onStatus(({ id, status }) => status === 'approved' && this.takeUp(id));
    gate.log.subscribe(
      ({ type, callId }) =>
        type === 'call.stop-requested' && callId && this.stops.get(callId)?.abort('An operator stopped this call.'),
    );
  }

  get isDraining(): boolean {
    return this.draining;
  }

  /** For planning and reading. An agent's flood queues here, and not in front of other agents' git processes. */
  inTurn<Value>(agent: string, work: () => Promise<Value>): Promise<Value> {
    return this.turns.memo(agent)(work);
  }

  /** Starts an approved call, or settles a running one that nobody here is running. */
  takeUp(id: string): void {
    const call = this.gate.open.get(id);
    if (this.draining || this.claims.has(id) || !call || !this.gate.isOwn(call.node)) return;
    this.claim(id, async () => {
      // The commit that woke us may hold further steps.
      await Promise.resolve();
      const { actionClass, lockKey } = await this.gate.store.get(id);
      const release = actionClass === 'vcs.read' || !lockKey ? undefined : await this.locks.acquire(lockKey);
      try {
        const record = await this.gate.store.get(id);
        if (record.status === 'approved' && !this.draining) await this.start(record);
        if (record.status === 'running') {
          await this.record(
            record,
            just(await inspected(this.gate, record, 'The server stopped while the call was running.')),
          );
        }
      } finally {
        release?.();
      }
    });
  }

  /** Keeps `takeUp` off the call while `work` runs. */
  claim(id: string, work: () => Promise<void>): void {
    const seen = this.gate.open.get(id)?.status;
    const finished = work().then(
      () => {
        this.claims.delete(id);
        // Recorded as approved while claimed. One that was approved before is held, and the sweep looks after it.
        if (seen !== 'approved' && this.gate.open.get(id)?.status === 'approved') this.takeUp(id);
      },
      (err) => {
        this.claims.delete(id);
        this.gate.logger.error({ err, callId: id }, 'a call could not go on; it will be taken up again');
      },
    );
    this.claims.set(id, finished);
  }

  /** Runs a call that is recorded as `running`. The caller holds its claim and its repository's lock. */
  async run(record: CallRecord, planned: Planned): Promise<void> {
    const { id } = record;
    const stop = new AbortController();
    const output = new OutputTail(this.gate.limits.maxResultBytes / 2);
    this.stops.set(id, stop);
    const run = () =>
      planned.run({
        signal: stop.signal,
        onOutput: output.add,
        onProgress: (progress) => this.activity.report(id, progress),
      });
    const outcome = await (record.actionClass === 'vcs.read' ? this.inTurn(record.agent, run) : run())
      .then(
        (result) => {
          const patch = succeeded(record, result);
          if (patch.returned) this.activity.holdReadResult(id, result, patch.returned.bytes);
          return just(patch);
        },
        (error) => this.afterError(record, error),
      )
      .finally(() => this.stops.delete(id));
    await this.record(record, (transaction, current) =>
      outcome(transaction, current).map((step, index) =>
        index > 0 ? step : { ...step, patch: { ...output.attachTo(transaction), ...step.patch } },
      ),
    );
  }

  /** Starts nothing more, and resolves when what has started is recorded. Network calls are stopped after `graceMs`. */
  async drain(graceMs: number): Promise<void> {
    this.draining = true;
    const deadline = setTimeout(() => {
      for (const stop of this.stops.values()) stop.abort('The server was shut down.');
    }, graceMs);
    while (this.claims.size > 0) await Promise.all(this.claims.values());
    clearTimeout(deadline);
  }

  private start(approved: CallRecord): Promise<void> {
    return withFreshPlan(this.gate, approved, async (planned, change) => {
      const record = change ? await this.advance(approved, change) : approved;
      if (!planned || record?.status !== 'approved') return;
      const patch = await recheck(this.gate, record);
      if (patch === 'held' || this.draining) return;
      const started = await this.advance(record, just(patch));
      if (started?.status === 'running') await this.run(started, planned);
    });
  }

  private async afterError(record: CallRecord, error: unknown): Promise<NextSteps> {
    if (error instanceof PlanOutdated) {
      return withFreshPlan(
        this.gate,
        record,
        async (_planned, change) => change ?? just(failed(new ToolError('git-error', error.message))),
      );
    }
    if (error instanceof ToolError) return just(failed(error));
    const cause = error instanceof OutcomeUnknown ? error : asToolError(this.gate, record.id, error);
    return just(await inspected(this.gate, record, messageOf(cause)));
  }

  /** Takes the steps unless the call has moved on since `seen`, and then answers with nothing. */
  private async advance(seen: CallRecord, next: NextSteps): Promise<CallRecord | undefined> {
    return this.gate.log.write(async (transaction) => {
      let moved = false;
      const record = await this.gate.store.changeIn(transaction, seen.id, (current) => {
        moved = current.status !== seen.status || (current.status === 'approved' && current.version !== seen.version);
        const actor = systemActor(this.gate.node);
        return moved ? [] : next(transaction, current).map((step) => ({ ...step, actor }));
      });
      if (!moved && record.tool === 'git_clone' && record.status === 'succeeded') {
        await transaction.queries.agent.updateMany({
          where: { name: record.agent },
          data: { lastCloned: record.repo },
        });
      }
      return moved ? undefined : record;
    });
  }

  /** Git has run, so its outcome is held until the database takes it. If the server stops first, recovery looks again. */
  private async record(record: CallRecord, outcome: NextSteps): Promise<void> {
    for (let tries = 0; ; tries++) {
      try {
        return void (await this.advance(record, outcome));
      } catch (err) {
        if (this.draining) throw err;
        if (tries === 0) this.gate.logger.error({ err, callId: record.id }, 'an outcome could not be recorded yet');
        await sleep(RECORD_RETRY_MS);
      }
    }
  }
}
