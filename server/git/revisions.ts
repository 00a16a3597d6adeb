import { LRUCache } from 'lru-cache';
import { BRANCHES, isValidRefName, REMOTES, TAGS } from './ref-names';
import { readHead, readRef } from './refs';
import type { Repository } from './repository';

const MAX_LENGTH = 1024;
const STEPS = /^(?:[~^]\d{0,9}|\^\{(?:commit)?\})*$/;
const SPECIAL_HEADS = /^(ORIG|FETCH|MERGE|REBASE|REVERT|CHERRY_PICK)_HEAD$/;
const KINDS = [
  [BRANCHES, 'branch'],
  [TAGS, 'tag'],
  [REMOTES, 'remote'],
] as const;

/** From an id to the commit that it is or tags, which never changes. */
const peeled = new LRUCache<string, string>({ max: 1000 });

export interface Revision {
  commit: string;
  kind: 'branch' | 'tag' | 'remote' | 'head' | 'commit';
  /** The full name, when the text names a ref and takes no steps from it. */
  ref?: string;
}

/** Splits `main~2^` into a name and steps to its ancestors. All else in gitrevisions(7) is left out on purpose. */
export function parseRevision(text: string): { name: string; steps: string } | undefined {
  const split = text.search(/[~^]|$/);
  const [name, steps] = [text.slice(0, split), text.slice(split)];
  const isSound = text.length <= MAX_LENGTH && !name.startsWith('-') && isValidRefName(BRANCHES + name);
  return isSound && STEPS.test(steps) ? { name: name === '@' ? 'HEAD' : name, steps } : undefined;
}

/** Git's own order, but with the branch before the tag. */
function candidates(name: string): string[] {
  if (name.startsWith('refs/')) return [name];
  return [BRANCHES + name, TAGS + name, REMOTES + name, `${REMOTES}${name}/HEAD`, `refs/${name}`];
}

async function resolveName(repo: Repository, name: string): Promise<Revision | undefined> {
  if (name === 'HEAD') {
    const { commit } = await readHead(repo);
    return commit ? { commit, kind: 'head' } : undefined;
  }
  const isHex = /^[0-9a-f]{4,64}$/i.test(name);
  if (isHex && name.length === repo.zeroId.length) return { commit: name, kind: 'commit' };
  for (const ref of candidates(name)) {
    const id = await readRef(repo, ref);
    if (id) return { commit: id, ref, kind: KINDS.find(([prefix]) => ref.startsWith(prefix))?.[1] ?? 'commit' };
  }
  const id = SPECIAL_HEADS.test(name) ? await readRef(repo, name) : isHex && name;
  return id ? { commit: id, kind: 'commit' } : undefined;
}

/** The commit that an agent's text names, or undefined. Git is only ever asked about an id. */
export async function resolveRevision(repo: Repository, text: string): Promise<Revision | undefined> {
  const parsed = parseRevision(text);
  const base = parsed && (await resolveName(repo, parsed.name));
  if (!base) return undefined;
  // What a ref points at exists, so only its type is in question.
  const isHeld = !parsed.steps && (base.ref !== undefined || base.kind === 'head');
  const key = `${repo.commonDir} ${base.commit}`;
  const known = isHeld && peeled.get(key);
  if (known) return { ...base, commit: known };
  const [found] = await repo.lookUp([`${base.commit}^{commit}${parsed.steps}`]);
  if (!found) return undefined;
  if (isHeld) peeled.set(key, found.id);
  return parsed.steps ? { commit: found.id, kind: 'commit' } : { ...base, commit: found.id };
}

/** As `resolveRevision`, but `a..b` and `a...b` work too. Gives the same with ids for names; an empty side is HEAD. */
export async function resolveRange(repo: Repository, text: string): Promise<string | undefined> {
  const [left = '', dots, right = '', ...more] = text.split(/(\.{2,3})/);
  if (!dots) return (await resolveRevision(repo, text))?.commit;
  if (more.length > 0 || !(left || right)) return undefined;
  const [from, to] = await Promise.all([left, right].map((side) => resolveRevision(repo, side || 'HEAD')));
  return from && to && from.commit + dots + to.commit;
}
