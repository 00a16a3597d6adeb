import fs from 'node:fs';
import { systemErrorCode } from '../errors';
import { lstat } from './files';
import { paced } from './pace';
import { decodePath, diskPath, parentsOf } from './paths';
import type { Repository } from './repository';

const CHUNK_BYTES = 1024 * 1024;

export function* chunksOf(fd: number, start: number, size: number): Generator<Buffer> {
  for (let done = 0; done < size; ) {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - done));
    const read = fs.readSync(fd, chunk, 0, chunk.length, start + done);
    if (!read) return;
    done += read;
    yield chunk.subarray(0, read);
  }
}

/** Paths come from the index and from trees, which an agent can forge. */
const LEAVES_WORKING_TREE = /(^|\/)(\.{0,2}|\.git)(\/|$)/i;

/** A look at the working tree that never passes through a link. It remembers folders, so make one for each look. */
export class Disk {
  private readonly folders = new Map<string, boolean>();

  constructor(private readonly repo: Repository) {}

  static allows(path: string): boolean {
    return !LEAVES_WORKING_TREE.test(path);
  }

  isFolder(path: string): boolean {
    const known = this.folders.get(path) ?? this.stat(path)?.isDirectory() ?? false;
    this.folders.set(path, known);
    return known;
  }

  isRepository(folder: string): boolean {
    return this.isFolder(folder) && lstat(diskPath(this.repo, `${folder}/.git`)) !== undefined;
  }

  /** Whether the path lies in the working tree, under real folders only. */
  reaches(path: string): boolean {
    const slash = path.lastIndexOf('/');
    return Disk.allows(path) && (slash < 0 || this.isFolder(path.slice(0, slash)));
  }

  stat(path: string): fs.Stats | undefined {
    return this.reaches(path) ? lstat(diskPath(this.repo, path)) : undefined;
  }

  children(folder: string): string[] {
    const names = fs.readdirSync(diskPath(this.repo, folder), 'buffer');
    return names.map((name) => `${folder}/${decodePath(name)}`);
  }

  /** The paths, their parents, and all that lies in those that are folders. Nested repositories are not entered. */
  async surroundings(paths: string[]): Promise<{ paths: string[]; repositories: string[] }> {
    const inside = new Set(paths);
    const parents = new Set<string>();
    const repositories: string[] = [];
    await paced(inside, (path) => {
      for (const parent of parentsOf(path)) parents.add(parent);
      if (this.isRepository(path)) repositories.push(path);
      else if (this.isFolder(path)) for (const child of this.children(path)) inside.add(child);
    });
    for (const parent of parents) inside.add(parent);
    return { paths: [...inside], repositories };
  }

  /** Removes files, then each folder above them that this leaves empty. */
  async remove(paths: string[]): Promise<void> {
    const parents = new Set<string>();
    await paced(paths, (path) => {
      const stats = this.stat(path);
      if (stats?.isDirectory()) parents.add(path);
      else if (stats) fs.unlinkSync(diskPath(this.repo, path));
      for (const parent of parentsOf(path)) parents.add(parent);
    });
    await this.removeEmptyFolders([...parents]);
  }

  async removeEmptyFolders(paths: string[]): Promise<void> {
    await paced(paths.toSorted().reverse(), (path) => {
      try {
        if (this.isFolder(path)) fs.rmdirSync(diskPath(this.repo, path));
      } catch (error) {
        if (systemErrorCode(error) !== 'ENOTEMPTY') throw error;
      }
      this.folders.delete(path);
    });
  }
}
