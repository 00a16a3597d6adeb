import pg from 'pg';
import { messageOf, systemErrorCode } from '../errors';

/** SQLSTATE classes that are about the server's state and not the statement: connection, resources, shutdown, I/O. */
const OUTAGE = /^(08|53|57|58|25P03|25006)/;

/** An `AggregateError`, for a name with several addresses, has only a code. */
export const reasonOf = (error: unknown): string => messageOf(error) || String(systemErrorCode(error));

/** Named like the driver's own errors, which the API answers with 503. Prisma passes it on as it is. */
class Outage extends Error {
  override name = 'DriverAdapterOutage';

  constructor(reason: string) {
    super(`PostgreSQL: ${reason}`);
  }
}

/**
 * The pool that Prisma works with. The stock one hands a connection that timed out to the next caller with its
 * transaction still open; this one drops it.
 */
export class GuardedPool extends pg.Pool {
  private outage: string | undefined;
  private readonly inUse = new Set<(reason: string) => void>();

  constructor(
    config: pg.PoolConfig,
    private readonly beginSql: string,
  ) {
    super(config);
    // The pool drops an idle connection that fails, and a busy one fails its query.
    this.on('error', () => {}).on('connect', (connection) => connection.on('error', () => {}));
  }

  /** Fails what is under way, and refuses everything at once until `resume`. */
  suspend(reason: string): void {
    this.outage = reason;
    for (const abandon of this.inUse) abandon(reason);
  }

  resume(): void {
    this.outage = undefined;
  }

  override async connect(): Promise<pg.PoolClient> {
    if (this.outage) throw new Outage(this.outage);
    const connection = await super.connect().catch((error) => {
      throw new Outage(reasonOf(error));
    });
    let lost: string | undefined;
    const release = () => this.inUse.delete(abandon) && connection.release(lost !== undefined);
    const abandon = (reason: string) => {
      lost ??= reason;
      release();
    };
    this.inUse.add(abandon);
    if (this.outage) abandon(this.outage);

    const query = async (config: pg.QueryConfig) => {
      if (lost) throw new Outage(lost);
      return connection.query(config.text === 'BEGIN' ? { text: this.beginSql } : config).catch((error) => {
        if (error instanceof pg.DatabaseError && !OUTAGE.test(error.code ?? '')) throw error;
        abandon(reasonOf(error));
        throw new Outage(lost ?? '');
      });
    };
    return { query, release, on() {}, removeListener() {} } as unknown as pg.PoolClient;
  }

  // biome-ignore lint/suspicious/noExplicitAny: stands in for seven overloads, of which only this one is used
  override query(config: any): any {
    return this.connect().then((connection) => connection.query(config).finally(connection.release));
  }
}
