import { isDeepStrictEqual } from 'node:util';
import { Disk } from '../disk';
import { paced } from '../pace';
import { parentsOf } from '../paths';
import { shortName } from '../ref-names';
import { clashingRef, readRef } from '../refs';
import type { Repository } from '../repository';
import { treeChanges } from '../tree-changes';
import { worktreeUsing } from '../worktrees';
import { differences, hasContent, headSwitched, type Scope, type State } from './state';

/** The three moments of an undo, and the things that the call changed. */
export interface Timeline {
  before: State;
  after: State;
  now: State;
  scope: Scope;
}

async function changedFiles(repo: Repository, { before, after, now, scope }: Timeline): Promise<string[]> {
  const disk = new Disk(repo);
  const restored = new Set(scope.files);
  const changed = new Set<string>();
  const folders: string[] = [];
  await paced(scope.files, (path) => {
    const [was, left, is] = [before, after, now].map((state) => state.files.get(path));
    // Folders come and go with unrelated work, so they count only where they are in the way.
    if (hasContent(left) ? !isDeepStrictEqual(left, is) : was && hasContent(is)) changed.add(path);
    else if (hasContent(was) && is?.kind === 'folder') folders.push(path);
    for (const parent of was ? parentsOf(path) : []) {
      if (!restored.has(parent) && !disk.isFolder(parent) && disk.stat(parent)) changed.add(parent);
    }
  });
  const inTheWay = await disk.surroundings(folders);
  const above = new Set(folders.flatMap((folder) => [folder, ...parentsOf(folder)]));
  const strangers = inTheWay.paths.filter(
    (path) =>
      !above.has(path) && !(restored.has(path) && isDeepStrictEqual(after.files.get(path), now.files.get(path))),
  );
  return [...changed, ...strangers, ...inTheWay.repositories];
}

/** Whether the index and files still belong to the commit and branch that the undo would put under them. */
async function changedHead(repo: Repository, { before, after, now, scope }: Timeline): Promise<string[]> {
  const { ref, commit } = before.head;
  if (headSwitched(before.head, after.head)) {
    if (!isDeepStrictEqual(now.head, after.head)) return ['HEAD'];
    if (!ref) return [];
    if (await worktreeUsing(repo, ref)) return [`${shortName(ref)} (open in another worktree)`];
    return scope.refs.includes(ref) || ((await readRef(repo, ref)) ?? null) === commit ? [] : [shortName(ref)];
  }
  if (ref && scope.refs.includes(ref)) {
    const touchesWorktree = scope.index.length || scope.files.length || scope.mergeState.length;
    if (now.head.ref !== ref) return touchesWorktree ? ['HEAD'] : [];
    return now.head.operation === after.head.operation ? [] : [`HEAD (${now.head.operation ?? after.head.operation})`];
  }
  if (now.head.commit === after.head.commit) return [];
  if (scope.mergeState.length) return ['HEAD'];
  if (!scope.index.length) return [];
  const staged = new Set(scope.index);
  const committed = await treeChanges(repo, after.head.commit, now.head.commit ?? repo.emptyTree);
  return committed.filter(({ path }) => staged.has(path)).map(({ path }) => `${path} (in HEAD)`);
}

async function blockedRefs(repo: Repository, { after, now, scope }: Timeline): Promise<string[]> {
  const blocked: string[] = [];
  for (const ref of scope.refs) {
    if (now.head.ref === ref && after.head.ref !== ref) blocked.push(`${shortName(ref)} (now checked out)`);
    if (await worktreeUsing(repo, ref)) blocked.push(`${shortName(ref)} (open in another worktree)`);
    const clashing = now.refs.get(ref) ? undefined : await clashingRef(repo, ref);
    if (clashing) blocked.push(shortName(clashing));
  }
  return blocked;
}

/** Names what has changed since the call, among all that an undo would touch or rely on. */
export async function laterWork(repo: Repository, timeline: Timeline): Promise<string[]> {
  const changed = differences(timeline.after, timeline.now);
  return [
    ...changed.refs.map(shortName),
    ...(await changedHead(repo, timeline)),
    ...(await blockedRefs(repo, timeline)),
    ...(changed.stash.length ? ['the stash'] : []),
    ...changed.mergeState,
    ...changed.branchConfig.map((branch) => `the settings of ${branch}`),
    ...(await changedFiles(repo, timeline)),
    ...changed.index.map((path) => `${path} (in the index)`),
  ];
}
