import { z } from 'zod';
import { ToolError } from '../errors';
import { BRANCHES, shortId } from '../git/ref-names';
import { readHead, readRef } from '../git/refs';
import { chooseRemote, fetchEndpoint, pushEndpoints, setUpstream } from '../git/remotes/configured';
import { hasLfsObjects, separateLfsServer } from '../git/remotes/lfs';
import { isReachable, remoteBranches } from '../git/remotes/push-check';
import { knowledgePrefix, planTarget } from '../git/remotes/push-target';
import type { Repository } from '../git/repository';
import { describePush, isDefaultBranch, type PushPlan } from './push-plan';
import { runPush } from './push-run';
import { endpointFacts, linkOf, REMOTE_ERRORS } from './remote-plan';
import { defineTool, skippedHooksField, type ToolContext } from './tool';
import { fingerprint } from './writing/fingerprint';

async function findBranch(repo: Repository, asked = 'HEAD') {
  const branch = asked === 'HEAD' ? (await readHead(repo)).branch : asked.replace(/^refs\/heads\//, '');
  if (branch === null) throw new ToolError('branch-not-found', 'HEAD is detached. Name the branch to push.');
  const commit = branch.startsWith('-') ? undefined : await readRef(repo, BRANCHES + branch);
  if (commit && (await repo.lookUp([commit]))[0]?.type === 'commit') return { branch, commit };
  throw new ToolError('branch-not-found', `There is no local branch ${branch} with a commit. See git_branch_list.`);
}

async function planPush(params: { remote?: string; branch?: string }, context: ToolContext): Promise<PushPlan> {
  const { repo } = context;
  const { branch, commit } = await findBranch(repo, params.branch);
  const remote = chooseRemote(repo, params.remote, branch);
  const endpoints = pushEndpoints(context, remote);
  const { canonical } = fetchEndpoint(context, remote).remote;
  const fetchedFrom = endpoints.find((endpoint) => endpoint.remote.canonical === canonical);
  const targets = await Promise.all(
    endpoints.map((endpoint) => {
      const prefix = knowledgePrefix(remote, endpoint, endpoint === fetchedFrom);
      return planTarget(repo, { endpoint, prefix }, { branch, commit });
    }),
  );
  return {
    remote,
    branch,
    commit,
    targets,
    lfs: hasLfsObjects(repo) ? { server: await separateLfsServer(context, remote, 'upload') } : undefined,
    setsUpstream: repo.config.get(`branch.${branch}.merge`) === undefined,
    isDefault: await isDefaultBranch(repo, remote, branch),
  };
}

export const gitPush = defineTool({
  description:
    'Push a branch to the branch of the same name on a remote. Never forces, sends no tags, and sets the upstream ' +
    'on a first push. On rejected, git_fetch and git_merge, then push again. On auth-error, tell the user.',
  actionClass: 'vcs.remote',
  hooks: ['pre-push'],
  params: z.strictObject({
    remote: z.string().optional().describe("Remote name; default the upstream's, else origin"),
    branch: z.string().optional().describe('Local branch; default the current one'),
  }),
  result: z.object({
    pushed: z.boolean(),
    remote: z.string(),
    branch: z.string(),
    message: z.string(),
    oldCommit: z.string().optional(),
    newCommit: z.string(),
    ...skippedHooksField,
  }),
  errors: {
    ...REMOTE_ERRORS,
    rejected: 'The remote has commits that the branch lacks, or refused the push',
    'branch-not-found': 'There is no such local branch',
  },

  async plan(params, context) {
    const plan = await planPush(params, context);
    const { targets, lfs, ...settled } = plan;
    return {
      facts: {
        ...settled,
        targets: targets.map(({ endpoint, expected, commits }) => ({
          ...endpointFacts(endpoint),
          expected,
          sent: fingerprint([...commits]),
        })),
        lfsServer: lfs?.server ? endpointFacts(lfs.server.endpoint) : null,
      },
      describe: () => describePush(plan, context),
      run: (control) => runPush(plan, context, control),
    };
  },

  async inspect({ remote, branch, commit, targets, setsUpstream }, context) {
    const endpoints = pushEndpoints(context, remote);
    const found: string[] = [];
    let arrived = 0;
    for (const { url } of targets) {
      const endpoint = endpoints.find((each) => each.remote.url === url);
      if (!endpoint) return { found: `${remote} no longer leads to ${url}, so it was not asked.` };
      const tip = (await remoteBranches(linkOf(context), endpoint)).get(branch);
      const holds = tip === commit || (tip !== undefined && (await isReachable(context.repo, [commit], [tip])));
      if (holds) arrived++;
      found.push(tip ? `On ${url}, ${branch} is at ${shortId(tip)}.` : `${url} has no branch ${branch}.`);
    }
    if (arrived < targets.length) return { found: `${found.join(' ')} The push was of ${shortId(commit)}.` };
    if (setsUpstream) await setUpstream(context.repo, branch, remote);
    const message = `Pushed ${branch} to ${remote}. ${found.join(' ')}`;
    return { found: found.join(' '), result: { pushed: true, remote, branch, message, newCommit: commit } };
  },
});
