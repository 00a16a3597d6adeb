import fs from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { listFolder } from './files';
import { isAlive, notedProcesses, noteProcess, outwait, type Role } from './helper/processes';

const NOTES = 'processes';

const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

/** The temporary folders of one plan. */
export class Scratch {
  private readonly folders: string[] = [];

  constructor(private readonly parent: string) {}

  make(): string {
    const folder = fs.mkdtempSync(path.join(this.parent, 'scratch-'));
    this.folders.push(folder);
    return folder;
  }

  /** Never fails: what is left goes with the run folder. */
  async release(): Promise<void> {
    await Promise.allSettled(this.folders.splice(0).map(remove));
  }
}

/** One running server's folder in the data folder: private configs, scratch space and notes of its processes. */
export class RunFolder {
  readonly path: string;
  readonly notesDir: string;
  /** Resolves once no git process of a dead server is left, and those servers' folders are gone. */
  readonly predecessorsGone: Promise<unknown>;

  constructor(
    dataDir: string,
    private readonly patienceMs: number,
  ) {
    const parent = path.join(dataDir, 'git');
    fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
    const others = listFolder(parent).map(({ name }) => path.join(parent, name));
    this.path = fs.mkdtempSync(path.join(parent, 'run-'));
    this.notesDir = path.join(this.path, NOTES);
    fs.mkdirSync(this.notesDir);
    noteProcess(this.notesDir, 'server', process.pid);
    this.predecessorsGone = Promise.allSettled(others.map((folder) => this.clearIfAbandoned(folder)));
  }

  /** Lets the local writes of a dead helper finish, and stops its network commands. */
  async settleOrphans(notesDir = this.notesDir): Promise<void> {
    await Promise.all([this.outwaitAll(notesDir, 'network', 0), this.outwaitAll(notesDir, 'write', this.patienceMs)]);
  }

  remove(): Promise<void> {
    return remove(this.path);
  }

  private async clearIfAbandoned(folder: string): Promise<void> {
    const notesDir = path.join(folder, NOTES);
    if (notedProcesses(notesDir).some((noted) => noted.role === 'server' && isAlive(noted))) return;
    // While the helper lives it may yet start a command that the server had sent.
    await this.outwaitAll(notesDir, 'helper', this.patienceMs);
    await this.settleOrphans(notesDir);
    await remove(folder);
  }

  private outwaitAll(notesDir: string, role: Role, patienceMs: number): Promise<unknown> {
    const orphans = notedProcesses(notesDir).filter((noted) => noted.role === role);
    return Promise.all(orphans.map((orphan) => outwait(orphan, patienceMs)));
  }
}
