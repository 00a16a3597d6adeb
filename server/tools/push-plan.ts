import { count } from '../count';
import { BRANCHES, shortId } from '../git/ref-names';
import { readRef, readSymbolicRef } from '../git/refs';
import { hasHooks } from '../git/remotes/folder';
import type { LfsServer } from '../git/remotes/lfs';
import { isFastForward, type PushTarget, revList } from '../git/remotes/push-target';
import { trackingPrefix } from '../git/remotes/tracking';
import type { Repository } from '../git/repository';
import { commandLine } from './command-line';
import { outgoingEvidence } from './evidence/outgoing';
import type { Effect, Warning } from './plan';
import { endpointWarnings } from './remote-plan';
import type { Description, ToolContext } from './tool';
import { otherEffects } from './writing/wording';

export interface PushPlan {
  remote: string;
  branch: string;
  commit: string;
  targets: PushTarget[];
  /** Set if there are LFS objects that may have to go. */
  lfs?: { server?: LfsServer };
  setsUpstream: boolean;
  isDefault: boolean;
}

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop', 'default'];

/** The remote cannot be asked before approval, so when in doubt it is. */
export async function isDefaultBranch(repo: Repository, remote: string, branch: string): Promise<boolean> {
  const prefix = trackingPrefix(remote);
  const usual = [...USUAL_DEFAULTS, ...repo.config.getAll('init.defaultBranch')];
  if (usual.includes(branch)) return true;
  const head = await readSymbolicRef(repo, `${prefix}HEAD`);
  if (head) return head === prefix + branch;
  return !(await Promise.all(usual.map((name) => readRef(repo, prefix + name)))).some(Boolean);
}

function refEffect({ branch, commit }: PushPlan, { endpoint: { remote }, expected }: PushTarget): Effect {
  const message = expected
    ? `Moves ${branch} on ${remote.url} from ${shortId(expected)} to ${shortId(commit)}`
    : `Creates ${branch} on ${remote.url} at ${shortId(commit)}`;
  const change = expected ? 'move' : 'create';
  return { kind: 'ref', message, ref: BRANCHES + branch, from: expected, to: commit, change, remote: remote.canonical };
}

function destinationWarnings({ remote, branch, targets, lfs }: PushPlan): Warning[] {
  const warnings = targets.flatMap(({ endpoint }) => endpointWarnings(endpoint));
  const add = (level: Warning['level'], code: string, message: string) => warnings.push({ level, code, message });
  const names = [...new Set(targets.map(({ endpoint }) => endpoint.remote.canonical))];
  if (names.length > 1) add('danger', 'several-remotes', `${remote} pushes to several places: ${names.join(', ')}.`);
  if (lfs?.server?.untrusted) {
    add('danger', 'lfs-elsewhere', `The repository's .lfsconfig sends LFS files to ${lfs.server.endpoint.remote.url}.`);
  }
  if (targets.some((target) => target.expected && !isFastForward(target))) {
    const message = `At the last fetch, ${remote} had commits on ${branch} that this push lacks. If it still does, the push is rejected.`;
    add('note', 'behind-remote', message);
  }
  if (targets.some(({ endpoint }) => endpoint.folder && hasHooks(endpoint.folder))) {
    add('note', 'remote-hooks-skipped', 'The hooks of the repository that is pushed to do not run.');
  }
  return warnings;
}

export async function describePush(plan: PushPlan, context: ToolContext): Promise<Description> {
  const { remote, branch, commit, targets, lfs } = plan;
  const widest = targets.reduce((most, target) => (target.commits.size > most.commits.size ? target : most));
  const parents = new Map([widest, ...targets].flatMap((target) => [...target.commits]));
  const base = isFastForward(widest) ? widest.expected : await newestOf(context.repo, widest.assumed);
  const { evidence, warnings } = await outgoingEvidence(context, { parents, base });
  const [first = widest] = targets;
  const isNew = targets.every(({ expected }) => !expected);
  const places = targets.map(({ endpoint }) => endpoint.remote.url).join(' and ');
  const others = [
    lfs && `First uploads the LFS files of these commits to ${lfs.server?.endpoint.remote.url ?? 'the same remote'}`,
    plan.setsUpstream && `Sets ${remote}/${branch} as the upstream of ${branch}`,
    'A push cannot be undone',
  ];
  return {
    summary: `Push ${parents.size ? count(parents.size, 'commit') : 'no new commits'} to ${isNew ? 'new branch ' : ''}${branch} on ${places}`,
    command: commandLine('push', remote, `${commit}:${BRANCHES}${branch}`),
    effects: [...targets.map((target) => refEffect(plan, target)), ...others.flatMap(otherEffects)],
    warnings: [...warnings, ...destinationWarnings(plan)],
    undoable: false,
    branch,
    remote: first.endpoint.remote.canonical,
    ...(first.expected && { oldCommit: first.expected }),
    newCommit: commit,
    pushesDefaultBranch: plan.isDefault,
    evidence,
  };
}

/** After a merge of the main branch, the changes are shown against what was merged, as a pull request shows them. */
async function newestOf(repo: Repository, commits: string[]): Promise<string | null> {
  if (commits.length < 2) return commits[0] ?? null;
  return (await revList(repo, ['--max-count=1', '--date-order'], commits))[0] ?? null;
}
