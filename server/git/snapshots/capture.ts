import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { parseEntry } from '../config';
import { chunksOf, Disk } from '../disk';
import { openForReading } from '../files';
import { MERGE_STATE_FILES, readMergeFile } from '../merge-state';
import { operationInProgress } from '../operation';
import { paced } from '../pace';
import { diskPath } from '../paths';
import { readHead, readRef } from '../refs';
import type { Repository } from '../repository';
import { readIndex } from '../staging/read-index';
import type { ScratchContext } from '../staging/scratch';
import { listStash, STASH_REF } from '../stash';
import type { FileState, Footprint, Scope, State } from './state';

const PERMISSIONS = 0o7777;

/** Is handed each file's bytes as they are read. */
export type ContentSink = (path: string, chunk: Buffer) => void;

export async function scopeFor(repo: Repository, footprint: Footprint): Promise<Scope> {
  return {
    refs: footprint.refs?.filter((ref) => ref !== 'HEAD') ?? [],
    index: footprint.index ?? [],
    files: (await new Disk(repo).surroundings(footprint.files ?? [])).paths,
    stash: footprint.stash ? [STASH_REF] : [],
    mergeState: footprint.mergeState ? MERGE_STATE_FILES : [],
    branchConfig: footprint.branchConfig ? [footprint.branchConfig] : [],
  };
}

async function readFile(repo: Repository, disk: Disk, path: string, sink?: ContentSink): Promise<FileState> {
  const stats = disk.stat(path);
  const location = diskPath(repo, path);
  if (stats?.isSymbolicLink()) return { kind: 'link', targetBase64: fs.readlinkSync(location, 'base64') };
  if (stats?.isDirectory()) return { kind: 'folder', mode: stats.mode & PERMISSIONS };
  if (!stats?.isFile()) return null;
  const hash = createHash('sha256');
  let size = 0;
  const fd = openForReading(location);
  try {
    await paced(chunksOf(fd, 0, stats.size), (chunk) => {
      hash.update(chunk);
      size += chunk.length;
      sink?.(path, chunk);
    });
  } finally {
    fs.closeSync(fd);
  }
  return { kind: 'file', mode: stats.mode & PERMISSIONS, size, hash: hash.digest('hex') };
}

/** From the real file: the settings that git is run with are those from before the write. */
async function readBranchConfig(repo: Repository, branch: string): Promise<[string, string][]> {
  const { stdout } = await repo.git(['config', '--file', `${repo.commonDir}/config`, '--no-includes', '--list', '-z']);
  const settings = stdout.split('\0').map(parseEntry);
  return settings
    .filter(({ key }) => key.slice(0, key.lastIndexOf('.')) === `branch.${branch}`)
    .map(({ key, value }) => [key, value ?? 'true']);
}

async function readEach<Value>(keys: string[], read: (key: string) => Value | Promise<Value>) {
  const values = new Map<string, Value>();
  await paced(keys, async (key) => values.set(key, await read(key)));
  return values;
}

export async function capture(context: ScratchContext, scope: Scope, sink?: ContentSink): Promise<State> {
  const { repo } = context;
  const disk = new Disk(repo);
  const entries = scope.index.length ? (await readIndex(context)).entries : undefined;
  const [{ ref, commit }, refs, stash, branchConfig] = await Promise.all([
    readHead(repo),
    readEach(scope.refs, async (name) => (await readRef(repo, name)) ?? null),
    readEach(scope.stash, () => listStash(repo)),
    readEach(scope.branchConfig, (branch) => readBranchConfig(repo, branch)),
  ]);
  return {
    head: { ref, commit, operation: operationInProgress(repo) },
    refs,
    stash,
    branchConfig,
    index: await readEach(scope.index, (path) => entries?.entries(path) ?? []),
    mergeState: await readEach(scope.mergeState, (name) => readMergeFile(repo, name)?.toString('base64') ?? null),
    files: await readEach(scope.files, (path) => readFile(repo, disk, path, sink)),
  };
}
