import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database, Queries } from '../db/database';
import { Refusal } from '../errors';
import { type AuditEvent, EMPTY_HEAD, eventOf, type Head } from './event';
import { Transaction } from './transaction';

const MAX_GROUP = 64;
const PAGE = 500;

interface Write {
  work(transaction: Transaction): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** `own` is false for events that another process or host wrote. A listener must not throw. */
export type Listener = (event: AuditEvent, own: boolean) => void;

/**
 * The audit log, and with it the only way to write to the database. Since every change appends an event, following
 * the log is also how a process learns what the command line or another host did.
 */
export class AuditLog {
  private readonly listeners = new Set<Listener>();
  private readonly writes: Write[] = [];
  private readonly catchUps: Omit<Write, 'work'>[] = [];
  private working: Promise<void> | undefined;
  private changesNoticed = 0;
  private changesRead = 0;

  private constructor(
    readonly database: Database,
    private latest: Head,
  ) {}

  static async open(database: Database): Promise<AuditLog> {
    const head = await database.client.auditEvent.findFirst({
      orderBy: { seq: 'desc' },
      select: { seq: true, hash: true },
    });
    return new AuditLog(database, head ?? EMPTY_HEAD);
  }

  /** For reading. Never use it inside `write`, which has its own `queries`. */
  get queries(): Queries {
    return this.database.client;
  }

  /** The last event that this process knows to be committed. */
  get head(): Head {
    return this.latest;
  }

  /**
   * Resolves once `work` is on disk. Writes that arrive together share one commit, and if one of them throws each is
   * run again alone, so `work` must touch nothing but its transaction.
   */
  write<Result>(work: (transaction: Transaction) => Result | Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.writes.push({ work, resolve, reject });
      this.working ??= this.workOff();
    });
  }

  /** Resolves once listeners have heard of everything that was committed before now. */
  async catchUp(): Promise<void> {
    if (!this.mayBeBehind()) return;
    await new Promise((resolve, reject) => {
      this.catchUps.push({ resolve, reject });
      this.working ??= this.workOff();
    });
  }

  /** Hears of each committed event once, in order. Returns the function that ends this. */
  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Keeps what `load` returns until an event whose type starts with one of `subjects`. As fresh as the last `catchUp`. */
  cached<Value>(subjects: string[], load: () => Promise<Value>): () => Promise<Value> {
    let value: Promise<Value> | undefined;
    this.subscribe(({ type }) => {
      if (subjects.some((subject) => type.startsWith(subject))) value = undefined;
    });
    return () => {
      value ??= load().catch((error) => {
        value = undefined;
        throw error;
      });
      return value;
    };
  }

  async *eventsAfter(seq: number, queries = this.queries): AsyncGenerator<AuditEvent> {
    for (let after = seq; ; ) {
      const rows = await queries.auditEvent.findMany({
        where: { seq: { gt: after } },
        orderBy: { seq: 'asc' },
        take: PAGE,
        select: { seq: true, body: true, hash: true },
      });
      yield* rows.map(eventOf);
      if (rows.length < PAGE) return;
      after = rows.at(-1)?.seq ?? after;
    }
  }

  async close(): Promise<void> {
    await this.working;
    await this.database.close();
  }

  /** One loop does all reading and writing of the head, so that no event is announced twice or out of order. */
  private async workOff(): Promise<void> {
    do {
      await nextTurn();
      const waiting = this.catchUps.splice(0);
      if (waiting.length > 0)
        await settle(
          waiting,
          this.readOthers(this.queries).then(() => []),
        );
      if (this.writes.length > 0) await this.commit(this.writes.splice(0, MAX_GROUP));
    } while (this.writes.length + this.catchUps.length > 0);
    this.working = undefined;
  }

  private async commit(group: Write[]): Promise<void> {
    let workFailed = false;
    const committed = this.database
      .exclusively(async (queries, rows) => {
        if (this.mayBeBehind()) await this.readOthers(queries);
        const transaction = new Transaction(queries, rows, this.latest);
        const results = [];
        workFailed = true;
        for (const { work } of group) results.push(await work(transaction));
        await transaction.flush();
        workFailed = false;
        return { results, events: transaction.events };
      })
      .then(({ results, events }) => {
        for (const event of events) this.announce(event, true);
        return results;
      });
    // A failed COMMIT may still have landed, so only a group that failed before it is tried again.
    const retry = await committed.then(
      () => false,
      () => workFailed && group.length > 1,
    );
    if (!retry) return settle(group, committed);
    for (const write of group) await this.commit([write]);
  }

  private mayBeBehind(): boolean {
    if (this.database.mayHaveChanged()) this.changesNoticed++;
    return this.changesRead < this.changesNoticed;
  }

  private async readOthers(queries: Queries): Promise<void> {
    const noticed = this.changesNoticed;
    const known = this.latest;
    const events = this.eventsAfter(known.seq - 1, queries);
    // After a failover to a lagging replica, all that this process remembers is wrong, and a call could run twice.
    if (known.seq > 0 && (await events.next()).value?.hash !== known.hash) {
      const message = `The database no longer holds event ${known.seq} as it was. Run "countersign audit verify", then restart the server.`;
      throw new Refusal('unavailable', message);
    }
    for await (const event of events) this.announce(event, false);
    this.changesRead = noticed;
  }

  private announce(event: AuditEvent, own: boolean): void {
    this.latest = { seq: event.seq, hash: event.hash };
    for (const listener of this.listeners) listener(event, own);
  }
}

async function settle(waiting: Omit<Write, 'work'>[], outcome: Promise<unknown[]>): Promise<void> {
  try {
    const results = await outcome;
    for (const [index, { resolve }] of waiting.entries()) resolve(results[index]);
  } catch (error) {
    for (const { reject } of waiting) reject(error);
  }
}
