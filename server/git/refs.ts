import { LRUCache } from 'lru-cache';
import { ToolError } from '../errors';
import { listFolder, readLine, readWhole, realPath, stampOf } from './files';
import { checkRefPath, homeOfRef } from './guard/links';
import { parentsOf } from './paths';
import { BRANCHES, isValidRefName } from './ref-names';
import type { Repository } from './repository';

// Single refs are read from their files (gitrepository-layout(5)). Any git command would cost a process, and those
// that stay running guess at names: asked for a missing refs/heads/x, they answer with a tag called refs/heads/x.

const MAX_PACKED_BYTES = 256 * 1024 * 1024;
const MAX_SYMBOLIC_DEPTH = 5;

const packedFiles = new LRUCache<string, { stamp: string; bytes: Buffer }>({
  max: 128,
  maxSize: 64 * 1024 * 1024,
  sizeCalculation: ({ bytes }) => bytes.length + 1,
});

export interface Head {
  /** Full name of the current branch; null when HEAD is detached. */
  ref: string | null;
  branch: string | null;
  /** Null before the branch's first commit. */
  commit: string | null;
}

/** Lines of `<id> <ref>`. */
function packedRefs({ commonDir }: Repository): Buffer {
  const file = `${commonDir}/packed-refs`;
  const stamp = stampOf(file);
  const known = packedFiles.get(file);
  if (known?.stamp === stamp) return known.bytes;
  // If it is a link, the layout guard has seen where it leads.
  const bytes = readWhole(realPath(file), MAX_PACKED_BYTES)?.bytes ?? Buffer.alloc(0);
  packedFiles.set(file, { stamp, bytes });
  return bytes;
}

/** An id, or `ref: <name>`. Loose before packed, since packing writes the one before it removes the other. */
function readStored(repo: Repository, ref: string): string | undefined {
  if (!/^[A-Z_]+$/.test(ref) && !isValidRefName(ref)) return undefined;
  checkRefPath(repo, ref);
  const loose = readLine(`${homeOfRef(repo, ref)}/${ref}`);
  if (loose !== undefined) return loose;
  const packed = packedRefs(repo);
  const end = packed.indexOf(` ${ref}\n`);
  return end === -1 ? undefined : packed.toString('latin1', end - repo.zeroId.length, end);
}

const targetOf = (stored: string | undefined) => stored?.match(/^ref:\s*(\S+)\s*$/)?.[1];

/** Follows symbolic refs to the ref that holds an id, or would. */
function follow(repo: Repository, start: string): { ref: string; id?: string } {
  let ref = start;
  for (let depth = 0; depth <= MAX_SYMBOLIC_DEPTH; depth++) {
    const stored = readStored(repo, ref);
    if (stored === undefined) return { ref };
    const id = /^[0-9a-f]+(?=\s|$)/i.exec(stored)?.[0];
    if (id?.length === repo.zeroId.length) return { ref, id: id.toLowerCase() };
    const target = targetOf(stored);
    if (!target || !isValidRefName(target)) break;
    ref = target;
  }
  throw new ToolError('git-error', `${start} is broken: it leads to no object id. Repair it by hand.`);
}

/** The id that a full ref name, or a name such as MERGE_HEAD, stands for. An annotated tag is not peeled. */
export const readRef = async (repo: Repository, ref: string): Promise<string | undefined> => follow(repo, ref).id;

export const readSymbolicRef = async (repo: Repository, ref: string): Promise<string | undefined> =>
  targetOf(readStored(repo, ref));

/** For a ref that git is about to write by its name. Through a symbolic one it would move another. */
export function refuseSymbolicRef(repo: Repository, ref: string): void {
  const target = targetOf(readStored(repo, ref));
  if (target)
    throw new ToolError('git-error', `${ref} is a symbolic ref, so updating it would move ${target}. Remove it.`);
}

export async function readHead(repo: Repository): Promise<Head> {
  const { ref, id = null } = follow(repo, 'HEAD');
  if (ref === 'HEAD') return { ref: null, branch: null, commit: id };
  return { ref, branch: ref.startsWith(BRANCHES) ? ref.slice(BRANCHES.length) : ref, commit: id };
}

function firstLooseBelow(folder: string, ref: string): string | undefined {
  for (const entry of listFolder(`${folder}/${ref}`)) {
    const below = `${ref}/${entry.name}`;
    const found = entry.isDirectory() ? firstLooseBelow(folder, below) : below;
    if (found) return found;
  }
  return undefined;
}

/** A ref that keeps this one from being made: `a` and `a/b` cannot both exist. */
export async function clashingRef(repo: Repository, ref: string): Promise<string | undefined> {
  const above = parentsOf(ref).find((parent) => readStored(repo, parent) !== undefined);
  const packed = packedRefs(repo);
  const start = packed.indexOf(` ${ref}/`) + 1;
  const below = start > 0 ? packed.toString('utf8', start, packed.indexOf('\n', start)) : undefined;
  return above ?? below ?? firstLooseBelow(repo.commonDir, ref);
}

export async function listRefs(repo: Repository, ...prefixes: string[]): Promise<{ ref: string; id: string }[]> {
  const { stdout } = await repo.git(['for-each-ref', '--format=%(objectname) %(refname)', '--', ...prefixes]);
  const { length } = repo.zeroId;
  const lines = stdout.split('\n').slice(0, -1);
  return lines.map((line) => ({ id: line.slice(0, length), ref: line.slice(length + 1) }));
}

export interface RefUpdate {
  ref: string;
  /** Null creates the ref. */
  from: string | null;
  /** Null deletes it. */
  to: string | null;
  /** For the reflog. */
  reason: string;
}

/** Moves a ref only if it is still at `from`. */
export async function updateRef(repo: Repository, { ref, from, to, reason }: RefUpdate): Promise<void> {
  checkRefPath(repo, ref);
  const change = to ? [ref, to] : ['-d', ref];
  await repo.git(['update-ref', '--no-deref', '-m', reason, ...change, from ?? repo.zeroId]);
}
