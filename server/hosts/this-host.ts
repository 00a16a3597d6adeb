import { statfs } from 'node:fs/promises';
import os from 'node:os';
import { version } from '../../package.json';
import type { AuditLog } from '../audit/log';
import { keyAdvice } from '../audit/shared-key';
import { SetupError } from '../errors';
import type { Logger } from '../logger';
import { repeat, type Stop } from '../repeat';
import type { Settings } from '../settings';
import { folderIdOf } from './folder-id';

const HEARTBEAT_MS = 10_000;

/** This server's place among the hosts of its database. */
export class ThisHost {
  private ownNames = new Set<string>();

  private constructor(
    private readonly log: AuditLog,
    private readonly settings: Settings,
    readonly name: string,
    readonly folderId: string,
    /** Set if it lacks the signing key, and so leaves signing and notifying to the others. */
    readonly keyAdvice: string | undefined,
  ) {}

  /** Takes the name that was given, else the one that this data folder had last, else the machine's. */
  static async join(log: AuditLog, settings: Settings): Promise<ThisHost> {
    const { peers } = log.database;
    const folderId = folderIdOf(settings.data);
    const last = await log.queries.host.findFirst({ where: peers ? { folderId } : {}, orderBy: { startedAt: 'desc' } });
    const name = settings.nodeName ?? last?.name ?? os.hostname();
    if (peers && !(await peers.claim(name))) {
      throw new SetupError(
        `A server named "${name}" is already running on this database, or a restore is. Stop it, or choose another --node-name.`,
      );
    }
    const host = new ThisHost(log, settings, name, folderId, await keyAdvice(log, settings));
    await host.enrol();
    return host;
  }

  isOwn = (node: string): boolean => !this.log.database.peers || this.ownNames.has(node);

  /** What the other hosts see of this one. A lone host has nobody to tell, and leaves its disk in peace. */
  startHeartbeat(url: string, logger: Logger): Stop {
    if (!this.log.database.peers) return async () => {};
    return repeat('the heartbeat', HEARTBEAT_MS, logger, async () => {
      const data = { url, ...(await this.vitals()) };
      await this.log.write(({ queries }) => queries.host.updateMany({ where: { name: this.name }, data }));
      await this.readOwnNames();
    });
  }

  async vitals() {
    const disks = await Promise.allSettled([this.settings.data, ...this.settings.workspace].map((dir) => statfs(dir)));
    const free = disks.map((disk) => (disk.status === 'fulfilled' ? disk.value.bavail * disk.value.bsize : 0));
    return { seenAt: new Date(), freeBytes: Math.min(...free), memoryBytes: process.memoryUsage.rss() };
  }

  private async enrol(): Promise<void> {
    const { log, settings, name, folderId } = this;
    const facts = { folderId, version, workspaces: JSON.stringify(settings.workspace), ...(await this.vitals()) };
    await log.write(async ({ queries, now }) => {
      if (!log.database.peers) await queries.host.updateMany({ data: { folderId } });
      const row = { ...facts, keyAdvice: this.keyAdvice ?? null, url: '', startedAt: now };
      await queries.host.upsert({ where: { name }, create: { name, ...row }, update: row });
    });
    await this.readOwnNames();
  }

  /** A former name passes to any other host that starts under it. */
  private async readOwnNames(): Promise<void> {
    const rows = await this.log.queries.host.findMany({ where: { folderId: this.folderId }, select: { name: true } });
    this.ownNames = new Set([this.name, ...rows.map(({ name }) => name)]);
  }
}
