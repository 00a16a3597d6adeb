import { z } from 'zod';
import { count } from '../count';
import { ToolError } from '../errors';
import { fastForward, leaveConflicts } from '../git/apply-merge';
import { commitsIn } from '../git/merge-state';
import { type MergeOutcome, mergeBase, predictMerge } from '../git/merge-tree';
import { createCommit, isCommitOf, signsCommits, withIdentity } from '../git/new-commit';
import { findObstacles } from '../git/obstacles';
import { shortId, shortName } from '../git/ref-names';
import { type Head, readHead, readRef } from '../git/refs';
import { withSources } from '../git/remotes/sources';
import type { Repository } from '../git/repository';
import { type Revision, resolveRevision } from '../git/revisions';
import { Scratch } from '../git/staging/scratch';
import { sourcesForChanges } from './downloads';
import { commitList } from './evidence/commits';
import { defineTool, skippedHooksField } from './tool';
import {
  conflictError,
  conflictNotes,
  refuseDuringOperation,
  refuseWorkInTheWay,
  withConflicts,
} from './writing/merging';
import { undoable } from './writing/undoable';
import { treeDiff } from './writing/version-diff';
import { commandOf, fileEffects, headName, otherEffects, refEffects } from './writing/wording';

type Way = 'nothing' | 'fast-forward' | 'commit' | 'conflict';

const NOUNS: Record<string, string> = { branch: 'branch', tag: 'tag', remote: 'remote-tracking branch' };

function mergeMessage(head: Head, theirs: Revision): string {
  const into = head.branch && !['main', 'master'].includes(head.branch) ? ` into ${head.branch}` : '';
  return `Merge ${NOUNS[theirs.kind] ?? 'commit'} '${theirs.ref ? shortName(theirs.ref) : theirs.commit}'${into}`;
}

/** `tree` is what the files become: a tree, or the commit that holds it. */
async function predict(
  repo: Repository,
  ours: string | null,
  theirs: string,
): Promise<{ way: Way; tree: string; sides: MergeOutcome['conflicts'] }> {
  const base = ours && (await mergeBase(repo, ours, theirs));
  if (ours && base === theirs) return { way: 'nothing', tree: ours, sides: new Map() };
  if (!ours || (base === ours && repo.config.getBoolean('merge.ff') !== false)) {
    return { way: 'fast-forward', tree: theirs, sides: new Map() };
  }
  if (!base) throw new ToolError('git-error', 'The two branches share no history.');
  if (repo.config.get('merge.ff') === 'only')
    throw new ToolError('git-error', 'The branches have diverged, and merge.ff is "only".');
  // The names that `git merge` would use, since a file that clashes with a folder is renamed after its side.
  const { isClean, tree, conflicts } = await predictMerge(repo, 'HEAD', theirs);
  return { way: isClean ? 'commit' : 'conflict', tree, sides: conflicts };
}

const success = (way: Way, name: string, commit: string) => ({
  merged: true,
  newCommit: commit,
  message:
    way === 'nothing'
      ? `Already up to date with ${name}.`
      : `Merged ${name} ${way === 'commit' ? 'with the merge commit' : 'by a fast-forward to'} ${shortId(commit)}.`,
});

export const gitMerge = defineTool({
  description:
    'Merge a branch into the current one, by a fast-forward if possible. On merge-conflict the markers stay: edit the files, git_add them and git_commit, or abandon it with a hard git_reset to HEAD.',
  actionClass: 'vcs.write',
  hooks: ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg', 'post-merge'],
  params: z.strictObject({
    branch: z.string().min(1).describe('A branch such as feat or origin/main, a tag or a commit'),
  }),
  result: z.object({ merged: z.boolean(), message: z.string(), newCommit: z.string(), ...skippedHooksField }),
  errors: {
    'branch-not-found': 'There is no such branch, tag or commit',
    'merge-conflict': 'The merge stopped with conflicts, listed in `conflicts`',
  },

  async plan({ branch }, context) {
    const { repo } = context;
    const theirs = await resolveRevision(repo, branch);
    if (!theirs) throw new ToolError('branch-not-found', `There is no branch ${branch}. See git_branch_list.`);
    refuseDuringOperation(repo);
    const head = await readHead(repo);
    const scratch = new Scratch(context);
    const { way, tree, sides } = await predict(scratch.repo, head.commit, theirs.commit);
    const conflicts = [...sides.keys()];
    const { changes, status, edited, untracked } = await findObstacles(scratch.repo, head.commit, tree);
    const conflicted = new Set(conflicts);
    const isThreeWay = way === 'commit' || way === 'conflict';
    const blocking = status.tracked.filter(
      (local) =>
        local.conflicted ||
        (isThreeWay && (local.staged !== '.' || local.unstaged === 'A')) ||
        conflicted.has(local.path),
    );
    refuseWorkInTheWay({ edited: [...new Set([...edited, ...blocking.map(({ path }) => path)])], untracked });

    const ref = head.ref ?? 'HEAD';
    const files = changes.map(({ path }) => path);
    const index = [...new Set([...files, ...conflicts])];
    const message = mergeMessage(head, theirs);
    const sign = way === 'commit' && signsCommits(repo);
    const parents = [head.commit ?? '', theirs.commit];
    const target = { nothing: head.commit, 'fast-forward': theirs.commit, commit: undefined, conflict: head.commit }[
      way
    ];

    const sources = await sourcesForChanges({ ...context, repo: scratch.repo }, changes);

    return undoable(context, {
      sources,
      // The tree of a conflict is left out: it follows from the two commits.
      facts: {
        ref,
        way,
        from: head.commit,
        theirs: theirs.commit,
        tree: way === 'commit' ? tree : null,
        message,
        sign,
      },
      footprint: { refs: [ref], index, files: index, mergeState: true },
      async describe() {
        const range = [theirs.commit, ...(head.commit ? [`^${head.commit}`] : [])];
        const [commits, diff] = await Promise.all([
          commitList(context, { title: 'Commits to merge', range }),
          treeDiff({ ...context, repo: scratch.repo }, { title: 'Changes', from: head.commit, to: tree }),
        ]);
        const how = {
          nothing: 'already up to date',
          'fast-forward': `a fast-forward by ${count(commits.total, 'commit')}`,
          commit: `${count(commits.total, 'commit')} and a merge commit`,
          conflict: `stops with ${count(conflicts.length, 'conflict')}`,
        }[way];
        return {
          summary: `Merge ${branch} into ${headName(head)}: ${how}`,
          command: commandOf('merge', branch),
          effects: [
            ...refEffects(ref, head.commit, target),
            ...fileEffects('index', index.length),
            ...fileEffects('worktree', files.length),
            ...otherEffects(way === 'conflict' && 'Leaves the merge in progress, for the agent to resolve'),
          ],
          warnings: conflictNotes(conflicts),
          branch: head.branch ?? undefined,
          oldCommit: head.commit ?? undefined,
          newCommit: target ?? undefined,
          evidence: [commits, withConflicts(diff, conflicts, changes)],
        };
      },
      async write() {
        const signer = withIdentity(await withSources(context, sources), context.agentName);
        // Here, since `git merge` would check the merge commit that it is handed.
        if (repo.config.getBoolean('merge.verifySignatures')) await repo.git(['verify-commit', theirs.commit]);
        if (isThreeWay) await scratch.publish();
        if (way === 'conflict') {
          const ours = head.commit ?? '';
          await leaveConflicts(
            { ...context, repo: signer },
            { tree, conflicts: sides, ours, theirs: theirs.commit, message },
          );
          throw conflictError(
            conflicts,
            'Edit the files, git_add them and git_commit; or abandon the merge with a hard git_reset to HEAD.',
          );
        }
        // The commit is made from the tree that was shown, and the branch then moves forward to it.
        const commit = target ?? (await createCommit(signer, { tree, parents, message, sign }));
        if (way !== 'nothing') await fastForward(signer, commit, `merge ${branch}`, ['--no-verify-signatures']);
        return success(way, branch, commit);
      },
    });
  },

  async inspect({ ref, way, from, theirs, tree }, { repo }, { branch }) {
    const tip = await readRef(repo, ref);
    const isMerged =
      tip &&
      (tree
        ? await isCommitOf(repo, tip, { tree, parents: [from ?? '', theirs] })
        : tip === (way === 'nothing' ? from : theirs));
    if (isMerged)
      return { found: `The merge was made, and ${ref} is at ${shortId(tip)}.`, result: success(way, branch, tip) };
    if (commitsIn(repo, 'MERGE_HEAD').includes(theirs))
      return { found: 'The merge is in progress, with conflicts to resolve.' };
    return { found: `${ref} does not hold the merge. Some files may have been written: see git_status.` };
  },
});
