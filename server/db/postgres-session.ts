import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Peers } from './database';
import { HOST_LOCK, hostKey, SERVERS_LOCK } from './postgres-locks';
import { type GuardedPool, reasonOf } from './postgres-pool';

const PING_MS = 1000;
const RECONNECT_MS = 200;
const LOCK_NOT_AVAILABLE = '55P03';

/** Tells the other hosts of a commit. The payload lets a process skip its own. */
export const announceCommit = (sender: string) => `NOTIFY countersign_commit, '${sender}'`;

/**
 * A server's standing connection. It holds the host's name, hears the other hosts, and notices an outage. While it is
 * down the name is not held, so the pool is suspended too.
 */
export class Session implements Peers {
  onChange = () => {};
  private onMessage = async (_message: string) => {};
  private connection: pg.Client | undefined;
  private host: string | undefined;
  private running: Promise<void> | undefined;
  private readonly closing = new AbortController();

  constructor(
    private readonly config: pg.ClientConfig & { query_timeout: number },
    private readonly pool: GuardedPool,
    private readonly sender: string,
  ) {}

  async claim(host: string): Promise<boolean> {
    this.host = host;
    try {
      await this.connect();
    } catch (error) {
      if (isLockTaken(error)) return false;
      throw error;
    }
    this.start();
    return true;
  }

  async runningAmong(hosts: string[]): Promise<string[]> {
    const { rows } = await this.pool.query({
      text: `SELECT objid FROM pg_locks JOIN pg_database ON pg_database.oid = database
        WHERE locktype = 'advisory' AND granted AND classid = ${HOST_LOCK} AND datname = current_database()`,
    });
    return hosts.filter((host) => rows.some(({ objid }: { objid: number }) => objid === hostKey(host)));
  }

  async send(message: string): Promise<void> {
    await this.pool.query({ text: "SELECT pg_notify('countersign_message', $1)", values: [this.sender + message] });
  }

  listen(onMessage: (message: string) => Promise<void>): void {
    this.onMessage = onMessage;
  }

  start(): void {
    this.running ??= this.keepUp();
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.drop();
    await this.running;
  }

  private async keepUp(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      try {
        await (this.connection ? this.connection.query('SELECT 1') : this.connect());
        if (signal.aborted) return;
        this.pool.resume();
        // The poll behind the notifications, which are lost while the connection is down.
        this.onChange();
      } catch (error) {
        this.lose(error);
      }
      await sleep(this.connection ? PING_MS : RECONNECT_MS, undefined, { signal }).catch(() => {});
    }
  }

  private async connect(): Promise<void> {
    const connection = new pg.Client(this.config);
    this.connection = connection;
    connection.on('error', (error) => this.connection === connection && this.lose(error));
    connection.on('notification', ({ channel, payload = '' }) => {
      if (payload.startsWith(this.sender)) return;
      if (channel === 'countersign_commit') this.onChange();
      else this.onMessage(payload.slice(this.sender.length)).catch(() => {});
    });
    const patience = this.config.query_timeout;
    const locks = this.host
      ? `SELECT pg_advisory_lock_shared(${SERVERS_LOCK}), pg_advisory_lock(${HOST_LOCK}, ${hostKey(this.host)})`
      : '';
    await connection.connect();
    // A machine that lost power closes no connection; the idle time-out frees its name.
    await connection.query(`SET idle_session_timeout = ${2 * patience + PING_MS}; SET lock_timeout = ${patience / 4};
      LISTEN countersign_commit; LISTEN countersign_message; ${locks}`);
  }

  private lose(error: unknown): void {
    if (this.closing.signal.aborted) return;
    this.drop();
    this.pool.suspend(isLockTaken(error) ? `another server holds the name ${this.host}` : reasonOf(error));
  }

  private drop(): void {
    const { connection } = this;
    this.connection = undefined;
    // Saying goodbye would wait for a database that may be frozen.
    connection?.connection.stream.destroy();
  }
}

const isLockTaken = (error: unknown) => error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE;
