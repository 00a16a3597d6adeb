import { z } from 'zod';
import { ToolError } from '../errors';
import { findObstacles, refuseObstacles } from '../git/obstacles';
import { operationInProgress } from '../git/operation';
import { listPaths } from '../git/paths';
import { BRANCHES, shortId } from '../git/ref-names';
import { type Head, readHead } from '../git/refs';
import { withSources } from '../git/remotes/sources';
import type { Repository } from '../git/repository';
import type { Footprint } from '../git/snapshots';
import { readIndex } from '../git/staging/read-index';
import { readStatus } from '../git/status';
import { strandedCommits } from '../git/stranded';
import { type TreeChange, treeChanges } from '../git/tree-changes';
import { worktreeUsing } from '../git/worktrees';
import { describeSwitch, type Switch, staysPut } from './checkout-description';
import { runSwitch, unwritten } from './checkout-run';
import { resolveTarget, type Target } from './checkout-target';
import { sourcesForChanges } from './downloads';
import { defineTool, skippedHooksField, type ToolContext } from './tool';
import { undoable } from './writing/undoable';

interface Facts {
  /** As the agent gave it. */
  ref: string;
  head: Head;
  target: Target;
  strandedCount: number;
}

function switched({ ref, head, target, strandedCount }: Facts) {
  const { branch, remote, commit } = target;
  const place = branch ? `branch ${branch}` : `commit ${shortId(commit)}`;
  const sentences = [
    staysPut({ head, target }) ? `Already on ${place}.` : `Switched to ${place}.`,
    remote && `It is new, and tracks ${remote}/${branch}.`,
    !branch && 'HEAD is detached: make a branch with git_branch and switch to it before you commit.',
    strandedCount > 0 && `Commits up to ${head.commit} are now on no branch; git_branch can start one there.`,
  ];
  return { ref, branch, hash: commit, message: sentences.filter(Boolean).join(' ') };
}

async function refuseIfBusy(repo: Repository, head: Head, { branch }: Target): Promise<void> {
  const operation = operationInProgress(repo);
  if (operation && operation !== 'bisect') {
    const { tracked } = await readStatus(repo, { untracked: 'no' });
    const files = tracked
      .filter(({ staged }) => staged !== '.')
      .map(({ path }) => path)
      .sort();
    const involving = files.length > 0 ? `, with changes to ${listPaths(files)}` : '';
    throw new ToolError('git-error', `A git ${operation} is in progress${involving}. Finish or abort it first.`);
  }
  const elsewhere = branch && branch !== head.branch && (await worktreeUsing(repo, BRANCHES + branch));
  if (elsewhere)
    throw new ToolError('git-error', `${branch} is open in the worktree at ${elsewhere}. Work there instead.`);
}

async function clearedChanges(context: ToolContext, from: string | null, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  const obstacles = await findObstacles(context.repo, from, to, (await readIndex(context)).entries);
  const conflicts = obstacles.status.tracked.filter(({ conflicted }) => conflicted).map(({ path }) => path);
  if (conflicts.length > 0) {
    throw new ToolError('git-error', `There are unresolved conflicts in ${listPaths(conflicts)}. Resolve them first.`);
  }
  refuseObstacles(obstacles);
  return obstacles.changes;
}

function footprintOf({ head, target, changes, stranded }: Switch): Footprint {
  const paths = changes.map(({ path }) => path);
  return {
    index: paths,
    files: paths,
    ...(target.remote && target.branch && { refs: [BRANCHES + target.branch], branchConfig: target.branch }),
    ...(head.commit && stranded.length > 0 && { stranded: [head.commit, `^${target.commit}`] }),
  };
}

export const gitCheckout = defineTool({
  description:
    'Switch to a branch, or to a tag or commit (which detaches HEAD). A name that only one remote has becomes a local tracking branch. Edits that are not in the way come along. It never discards work or restores files (see git_restore), and git_branch makes new branches.',
  actionClass: 'vcs.write',
  hooks: ['post-checkout'],
  params: z.strictObject({ ref: z.string().min(1).describe('Branch, tag or commit, such as main or HEAD~2') }),
  result: z.object({
    ref: z.string(),
    branch: z.string().nullable().describe('Null when HEAD is detached'),
    hash: z.string(),
    message: z.string(),
    ...skippedHooksField,
  }),
  errors: {
    'ref-not-found': 'No branch, tag or commit has that name.',
    'uncommitted-changes': 'Edits would be overwritten: commit or stash them first.',
  },

  async plan({ ref }, context) {
    const { repo } = context;
    const head = await readHead(repo);
    const target = await resolveTarget(repo, ref, head);
    await refuseIfBusy(repo, head, target);
    const [changes, stranded] = await Promise.all([
      clearedChanges(context, head.commit, target.commit),
      !head.ref && head.commit ? strandedCommits(repo, head.commit, { keptBy: [target.commit] }) : [],
    ]);
    const move: Switch = { head, target, changes, stranded };
    const facts: Facts = { ref, head, target, strandedCount: stranded.length };
    const sources = await sourcesForChanges(context, changes);
    return undoable(context, {
      facts,
      sources,
      footprint: footprintOf(move),
      describe: () => describeSwitch(context, move),
      async write({ onOutput }) {
        const said = staysPut(move) ? '' : await runSwitch(await withSources(context, sources), move);
        if (said) onOutput(said);
        return switched(facts);
      },
    });
  },

  async inspect(facts: Facts, { repo }) {
    const { head, target } = facts;
    const now = await readHead(repo);
    const at = `HEAD is on ${now.branch ?? now.commit}`;
    const differing = await unwritten(repo, await treeChanges(repo, head.commit, target.commit));
    if (differing.length > 0)
      return { found: `${at}, and ${listPaths(differing)} may be half switched. Check git_status.` };
    if (!staysPut({ head: now, target })) return { found: `${at}, so the switch did not take place.` };
    if (target.remote && !repo.config.get(`branch.${target.branch}.merge`))
      return { found: `${at}, but it has no upstream yet.` };
    return { found: `${at}, as planned.`, result: switched(facts) };
  },
});
