import { ToolError } from '../../errors';
import { sha256 } from '../../json';
import { readParents } from '../objects';
import { readRef } from '../refs';
import type { Repository } from '../repository';
import type { Endpoint } from './endpoint';
import { checkTrackingRef, trackingPrefix } from './tracking';

/** One URL of a push, and what would go there if the repository's knowledge of it is right. */
export interface PushTarget {
  endpoint: Endpoint;
  /** The refs under this hold that knowledge. */
  prefix: string;
  /** Where the branch is thought to be; null if it is thought to be new. */
  expected: string | null;
  /** The commits that would go, newest first, with their parents. Describing the push proves these. */
  commits: Map<string, string[]>;
  /** Their parents that would not. If the remote has these, nothing but `commits` can go. */
  assumed: string[];
}

/** Reads the commits themselves: an agent can write a commit-graph file that gives a commit other parents. */
export async function revList(repo: Repository, flags: string[], revisions: string[]): Promise<string[]> {
  const { stdout } = await repo.git(['rev-list', '--ignore-missing', '--stdin', ...flags], {
    input: `${revisions.join('\n')}\n`,
    config: { 'core.commitGraph': 'false' },
  });
  return stdout.split('\n').slice(0, -1);
}

/** Remote-tracking refs speak of the fetch URL alone. Any other push URL gets refs of its own. */
export const knowledgePrefix = (remote: string, endpoint: Endpoint, isFetchedFrom: boolean): string =>
  isFetchedFrom ? trackingPrefix(remote) : `refs/countersign/remotes/${sha256(endpoint.remote.url).slice(0, 16)}/`;

/** A shallow clone shows a commit without its parents, which would then go unseen if the cut were lifted in time. */
async function refuseCutHistory(repo: Repository, roots: string[]): Promise<void> {
  if (![...(await readParents(repo, roots)).values()].some((parents) => parents.length)) return;
  throw new ToolError(
    'git-error',
    'This is a shallow clone, and the remote is not known to hold the history that it lacks. Use git_fetch on that remote first.',
  );
}

export async function planTarget(
  repo: Repository,
  { endpoint, prefix }: Pick<PushTarget, 'endpoint' | 'prefix'>,
  { branch, commit }: { branch: string; commit: string },
): Promise<PushTarget> {
  await checkTrackingRef(repo, prefix, prefix + branch);
  const expected = (await readRef(repo, prefix + branch)) ?? null;
  // All that an existing branch gains is shown, also if another branch of the remote has it already.
  const lines = expected
    ? await revList(repo, ['--parents', '--topo-order'], [commit, `^${expected}`])
    : await revList(repo, ['--parents', '--topo-order', '--not', `--glob=${prefix}*`, '--not'], [commit]);
  const commits = new Map(lines.map((line) => line.split(' ')).map(([id = '', ...parents]) => [id, parents]));
  await refuseCutHistory(
    repo,
    [...commits.keys()].filter((id) => !commits.get(id)?.length),
  );
  const assumed = new Set(commits.size ? [...commits.values()].flat().filter((id) => !commits.has(id)) : [commit]);
  return { endpoint, prefix, expected, commits, assumed: [...assumed] };
}

/** True if the expected tip is the commit or an ancestor of it: the walk then stopped exactly there. */
export const isFastForward = ({ expected, assumed }: PushTarget): boolean =>
  expected !== null && assumed.includes(expected);
