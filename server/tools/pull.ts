import { z } from 'zod';
import { count } from '../count';
import { ToolError } from '../errors';
import { fastForward } from '../git/apply-merge';
import { mergeBase } from '../git/merge-tree';
import { findObstacles, refuseObstacles } from '../git/obstacles';
import { BRANCHES, isValidRefName, shortId } from '../git/ref-names';
import { readHead, readRef } from '../git/refs';
import { chooseRemote, fetchEndpoint, upstreamRemote } from '../git/remotes/configured';
import { fetchRefs } from '../git/remotes/fetch';
import { lfsSource, promisorSources, withSources } from '../git/remotes/sources';
import { trackingPrefix } from '../git/remotes/tracking';
import { cancellable } from '../git/remotes/transfer';
import type { Repository } from '../git/repository';
import { withUndo } from '../git/snapshots';
import { commandLine } from './command-line';
import { downloadFacts, withDownloads } from './downloads';
import { endpointFacts, endpointWarnings, linkOf, REMOTE_ERRORS } from './remote-plan';
import { defineTool, PlanOutdated, skippedHooksField, type ToolContext } from './tool';
import { refuseDuringOperation } from './writing/merging';

interface Pull {
  ref: string;
  branch: string;
  from: string | null;
  /** Such as `origin/main`. */
  source: string;
}

async function currentBranch(repo: Repository) {
  refuseDuringOperation(repo);
  const { ref, branch, commit } = await readHead(repo);
  if (ref && branch) return { ref, branch, from: commit };
  throw new ToolError('git-error', 'HEAD is detached. Switch to a branch with git_checkout, or use git_fetch.');
}

function remoteBranch(repo: Repository, asked: string | undefined, remote: string, branch: string): string {
  const upstream = upstreamRemote(repo, branch) === remote ? repo.config.get(`branch.${branch}.merge`) : undefined;
  const name = (asked ?? upstream ?? branch).replace(/^refs\/heads\//, '');
  if (isValidRefName(BRANCHES + name) && !/^(-|HEAD$)/.test(name)) return name;
  throw new ToolError('git-error', `${name} is not the name of a branch.`);
}

async function catchUp(context: ToolContext, { ref, branch, from, source }: Pull, to: string): Promise<string> {
  const { repo } = context;
  const base = from && from !== to ? await mergeBase(repo, from, to) : from;
  if (base === to) return withUndo(context, {}, async () => `${branch} is already up to date with ${source}.`);
  if (base !== from) {
    throw new ToolError('not-fast-forward', `${branch} and ${source} have diverged. Use git_merge with ${source}.`);
  }
  const obstacles = await findObstacles(repo, from, to);
  refuseObstacles(obstacles);
  const paths = obstacles.changes.map(({ path }) => path);
  await withUndo(context, { refs: [ref], index: paths, files: paths }, () => fastForward(repo, to, `pull ${source}`));
  const range = from ? `${shortId(from)}..${shortId(to)}` : shortId(to);
  return `Fast-forwarded ${branch} to ${source} (${range}), changing ${count(paths.length, 'file')}.`;
}

export const gitPull = defineTool({
  description:
    'Fetch a remote branch and fast-forward the current branch to it. Never merges or rebases. On not-fast-forward, ' +
    'git_merge the remote-tracking branch. On uncommitted-changes, commit or stash first.',
  actionClass: 'vcs.remote',
  hooks: ['post-merge'],
  params: z.strictObject({
    remote: z.string().optional().describe("Remote name; default the upstream's, else origin"),
    branch: z.string().optional().describe("Branch on the remote; default the upstream, else the current one's name"),
  }),
  result: z.object({
    message: z.string(),
    oldCommit: z.string().optional(),
    newCommit: z.string().optional(),
    ...skippedHooksField,
  }),
  errors: {
    ...REMOTE_ERRORS,
    'not-fast-forward': 'The branches have diverged',
    'uncommitted-changes': 'Edits to tracked files would be overwritten',
  },

  async plan(params, context) {
    const { repo } = context;
    const current = await currentBranch(repo);
    const { ref, branch, from } = current;
    const remote = chooseRemote(repo, params.remote, branch);
    const theirs = remoteBranch(repo, params.branch, remote, branch);
    const endpoint = fetchEndpoint(context, remote);
    const tracking = trackingPrefix(remote) + theirs;
    const pull = { ...current, source: `${remote}/${theirs}` };
    const sources = { promisors: promisorSources(context), lfs: await lfsSource(context, remote) };

    return {
      facts: { ...pull, tracking, ...endpointFacts(endpoint), ...downloadFacts(sources) },
      describe: () =>
        withDownloads(
          {
            summary: `Pull ${theirs} from ${endpoint.remote.url} into ${branch}`,
            command: commandLine('pull', '--ff-only', remote, theirs),
            effects: [
              { kind: 'other', message: `Fetches ${pull.source} and new tags, which an undo keeps` },
              {
                kind: 'other',
                message: `Fast-forwards ${branch} and its files. What arrives cannot be shown beforehand`,
              },
              { kind: 'other', message: 'Fails rather than overwrite uncommitted, untracked or ignored files' },
            ],
            warnings: endpointWarnings(endpoint),
            undoable: true,
            branch,
            remote: endpoint.remote.canonical,
            ...(from && { oldCommit: from }),
          },
          sources,
          endpoint,
        ),
      async run(control) {
        const refspecs = [`+${BRANCHES}${theirs}:${tracking}`];
        const online = { ...context, repo: await withSources(context, sources) };
        const fetching = fetchRefs(repo, linkOf(online, control), { remote, endpoint, refspecs, prune: false });
        await cancellable(fetching, control.signal, 'No local branch or file was changed.');
        const now = await currentBranch(repo);
        if (now.ref !== ref || now.from !== from) throw new PlanOutdated('HEAD moved during the fetch.');
        const to = await readRef(repo, tracking);
        if (!to) throw new ToolError('git-error', `${tracking} is gone after the fetch.`);
        const message = await catchUp(online, pull, to);
        return { message, ...(from && { oldCommit: from }), newCommit: await readRef(repo, ref) };
      },
    };
  },

  async inspect({ ref, branch, from, source, tracking }, { repo }) {
    const [now = null, fetched] = await Promise.all([readRef(repo, ref), readRef(repo, tracking)]);
    if (now === from) return { found: `${branch} has not moved. Some files may have been written: see git_status.` };
    const found = `${branch} is at ${now ? shortId(now) : 'no commit'}.`;
    if (now !== fetched) return { found };
    const message = `Fast-forwarded ${branch} to ${source}.`;
    return { found, result: { message, ...(from && { oldCommit: from }), newCommit: now } };
  },
});
