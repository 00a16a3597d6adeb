import { appendFileSync, createReadStream, mkdirSync, utimesSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import path from 'node:path';
import type Libsql from 'libsql';
import { SetupError, systemErrorCode } from '../errors';

const PART_BYTES = 256 * 1024;

interface Part {
  name: string;
  modifiedAt: number;
  /** Null for a folder. */
  content: ArrayBuffer | null;
}

/** Puts files into a table of the backup's database, in parts, so that memory stays flat. */
export class FilePacker {
  private readonly insert;

  constructor(sqlite: Libsql.Database) {
    sqlite.exec('CREATE TABLE backup_files (name TEXT NOT NULL, modifiedAt REAL NOT NULL, content BLOB)');
    this.insert = sqlite.prepare('INSERT INTO backup_files VALUES (?, ?, ?)');
  }

  addText(name: string, text: string): void {
    this.insert.run([name, Date.now(), Buffer.from(text)]);
  }

  /** A file or a whole folder. What the server prunes meanwhile is left out. */
  async add(name: string, source: string): Promise<void> {
    try {
      const found = await lstat(source);
      if (found.isDirectory()) {
        for (const entry of await readdir(source)) await this.add(`${name}/${entry}`, path.join(source, entry));
        this.insert.run([name, found.mtimeMs, null]);
      } else if (found.size === 0) {
        this.insert.run([name, found.mtimeMs, Buffer.alloc(0)]);
      } else {
        for await (const part of createReadStream(source, { highWaterMark: PART_BYTES }))
          this.insert.run([name, found.mtimeMs, part]);
      }
    } catch (error) {
      if (systemErrorCode(error) !== 'ENOENT') throw error;
    }
  }
}

/** Writes the packed files under `folder`, with their times, which say when undo data is pruned. Drops the table. */
export function unpackFiles(sqlite: Libsql.Database, folder: string): void {
  const parts = sqlite.prepare('SELECT * FROM backup_files ORDER BY rowid').iterate() as Iterable<Part>;
  for (const { name, modifiedAt, content } of parts) {
    const target = path.join(folder, name);
    if (!target.startsWith(folder + path.sep)) throw new SetupError(`The backup names a file outside itself: ${name}`);
    mkdirSync(content ? path.dirname(target) : target, { recursive: true, mode: 0o700 });
    if (content) appendFileSync(target, Buffer.from(content), { mode: 0o600, flush: true });
    utimesSync(target, modifiedAt / 1000, modifiedAt / 1000);
  }
  sqlite.exec('PRAGMA journal_mode = OFF; DROP TABLE backup_files; VACUUM');
}
