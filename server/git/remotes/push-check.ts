import { ToolError } from '../../errors';
import { readParents } from '../objects';
import { BRANCHES } from '../ref-names';
import type { Repository } from '../repository';
import type { Endpoint } from './endpoint';
import { type PushTarget, revList } from './push-target';
import { checkTrackingRefs, FETCH_FLAGS } from './tracking';
import { type CommandFor, type Link, type TransferOptions, type Transferred, transfer } from './transfer';

export interface Push {
  repo: Repository;
  link: Link;
  branch: string;
  commit: string;
}

/** A transfer that follows no redirect, except from `x` to `x.git`, which GitLab asks for and is the same remote. */
export async function directTransfer(
  link: Link,
  endpoint: Endpoint,
  command: CommandFor,
  options: TransferOptions = {},
): Promise<Transferred> {
  const config = { ...options.config, 'http.followRedirects': 'false' };
  const attempt = (address: string) => transfer(link, { ...endpoint, address }, command, { ...options, config });
  const address = endpoint.address.replace(/\/+$/, '');
  const mayRetry = (said: string) => /returned error: 30\d/.test(said) && !address.endsWith('.git');
  try {
    const first = await attempt(endpoint.address);
    if (first.exitCode === 0 || !mayRetry(first.said)) return first;
  } catch (error) {
    if (!(error instanceof ToolError && mayRetry(error.message))) throw error;
  }
  return attempt(`${address}.git`);
}

/** The remote's branches, by short name. */
export async function remoteBranches(link: Link, endpoint: Endpoint): Promise<Map<string, string>> {
  const { stdout } = await directTransfer(link, endpoint, (remote) => ['ls-remote', '--heads', remote]);
  const lines = stdout.matchAll(/^([0-9a-f]+)\trefs\/heads\/(.+)$/gm);
  return new Map([...lines].map(([, id = '', name = '']) => [name, id]));
}

/** Git's walk only says where to look. The proof is a chain of commits that match their ids. */
export async function isReachable(repo: Repository, commits: string[], from: string[]): Promise<boolean> {
  const reached = new Set(from);
  let wanted = commits.filter((id) => !reached.has(id));
  // A walk stops at the first of the commits that it meets, so one behind that takes another round.
  while (wanted.length) {
    const parents = await readParents(repo, await revList(repo, [], [...reached, ...wanted.map((id) => `^${id}`)]));
    for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
    const left = wanted.filter((id) => !reached.has(id));
    if (left.length === wanted.length) return false;
    wanted = left;
  }
  return true;
}

async function refresh({ repo, link }: Push, { endpoint, prefix }: PushTarget): Promise<void> {
  await checkTrackingRefs(repo, prefix);
  const flags = [...FETCH_FLAGS, '--prune', '--no-tags'];
  await directTransfer(link, endpoint, (remote) => ['fetch', ...flags, remote, `+${BRANCHES}*:${prefix}*`]);
}

/**
 * Asks the remote where the branch really is. Undefined if more would go than the target lists; what is known of the
 * remote has then been refreshed, so that the next plan shows it all.
 */
export async function checkTarget(push: Push, target: PushTarget): Promise<{ tip: string | null } | undefined> {
  const { repo, link, branch, commit } = push;
  const branches = await remoteBranches(link, target.endpoint);
  const tip = branches.get(branch) ?? null;
  if (tip === commit) return { tip };
  const leadsToCommit = async (id: string) =>
    target.commits.has(id) ||
    ((await repo.lookUp([id]))[0]?.type === 'commit' && isReachable(repo, [id], target.assumed));
  if (tip && !(await leadsToCommit(tip))) {
    throw new ToolError(
      'rejected',
      `${branch} on ${target.endpoint.remote.url} has commits that the local branch lacks, and a push is never forced. Use git_fetch and git_merge, then push again.`,
    );
  }
  const holdsAssumed = () => isReachable(repo, target.assumed, tip ? [tip] : [...branches.values()]);
  if (await holdsAssumed()) return { tip };
  await refresh(push, target);
  // Branches that had moved on could not be walked before the fetch.
  return (await holdsAssumed()) ? { tip } : undefined;
}
