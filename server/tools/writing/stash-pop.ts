import { ToolError } from '../../errors';
import { predictMerge } from '../../git/merge-tree';
import { findObstacles, untrackedInTheWay } from '../../git/obstacles';
import { readHead } from '../../git/refs';
import { GitFailure } from '../../git/runner';
import { readIndex } from '../../git/staging/read-index';
import { Scratch } from '../../git/staging/scratch';
import { dropStashEntry, listStash, STASH_REF } from '../../git/stash';
import { treeChanges } from '../../git/tree-changes';
import { fileChanges } from '../evidence/changes';
import type { ToolContext } from '../tool';
import { stagedContent } from './commit-content';
import { fingerprint } from './fingerprint';
import { conflictError, conflictNotes, refuseWorkInTheWay, withConflicts } from './merging';
import { undoable } from './undoable';
import { commandOf, count, fileEffects, refEffects } from './wording';

export const POPPED = 'The stashed changes are back in the working tree, and the entry is dropped.';

/** Merges the entry into the index's tree. Git before 2.40 takes no base, so each side is made a child of it. */
async function predictPop(context: ToolContext, scratch: Scratch, entry: string) {
  const [base, stashed, untracked] = await context.repo.lookUp([`${entry}^1`, `${entry}^{tree}`, `${entry}^3`]);
  if (!base || !stashed) throw new ToolError('git-error', 'The newest stash entry is damaged.');
  const current = (await stagedContent(context, scratch)).tree;
  const [ours = '', theirs = ''] = [current, stashed.id].map((tree) => {
    const lines = [`tree ${tree}`, `parent ${base.id}`, 'author - <> 0 +0000', 'committer - <> 0 +0000', '', ''];
    return scratch.writeObject('commit', Buffer.from(lines.join('\n')));
  });
  const outcome = await predictMerge(scratch.repo, ours, theirs);
  // A file that clashes with a folder is renamed after its side, and `git stash` has its own names for the two.
  const named = (path: string) =>
    path.replace(`~${ours}`, '~Updated upstream').replace(`~${theirs}`, '~Stashed changes');
  return { ...outcome, current, named, untracked: untracked?.id };
}

export async function planPop(context: ToolContext) {
  const { repo } = context;
  const { branch } = await readHead(repo);
  const [entry, next] = await listStash(repo);
  if (!entry) throw new ToolError('nothing-to-stash', 'The stash is empty, so there is nothing to pop.');
  const scratch = new Scratch(context);
  const { tree, isClean, current, named, untracked, ...outcome } = await predictPop(context, scratch, entry.commit);
  const [{ changes, status, ...obstacles }, extras] = await Promise.all([
    findObstacles(scratch.repo, current, tree),
    untracked ? treeChanges(repo, null, untracked) : [],
  ]);
  const conflicts = outcome.conflicts.map(named);
  const index = [...new Set([...changes.map(({ path }) => named(path)), ...conflicts])];
  const extraPaths = extras.map(({ path }) => path);
  const removed = new Set(changes.filter((change) => change.status === 'D').map(({ path }) => path));
  const exposed = new Set([...obstacles.edited, ...index]);
  refuseWorkInTheWay({
    // Staged changes are merged with the entry's, so only unstaged ones are at risk.
    edited: status.tracked
      .filter(({ path, unstaged }) => exposed.has(path) && unstaged !== '.')
      .map(({ path }) => path),
    untracked: [...obstacles.untracked, ...(await untrackedInTheWay(repo, extraPaths, (path) => removed.has(path)))],
  });
  const files = [...new Set([...changes.map(({ path }) => named(path)), ...extraPaths])];

  return undoable(context, {
    // Not the merged tree, which every staged file is part of.
    facts: {
      action: 'pop' as const,
      commit: entry.commit,
      branch,
      changes: fingerprint([conflicts, changes.map((change) => [named(change.path), change.oldId])]),
    },
    footprint: { stash: true, index, files: [...files, ...conflicts], stranded: [entry.commit] },
    async describe() {
      const shown = { ...context, repo: scratch.repo };
      const [diff, loose] = await Promise.all([
        fileChanges(shown, { title: 'Changes to bring back', from: current, to: tree }),
        fileChanges(shown, { title: 'Untracked files to bring back', from: null, to: untracked ?? null }),
      ]);
      return {
        summary: `Pop the stash entry "${entry.message.slice(0, 200)}"${isClean ? '' : `: stops with ${count(conflicts.length, 'conflict')}`}`,
        command: commandOf('stash', 'pop'),
        effects: [
          ...(isClean ? refEffects(STASH_REF, entry.commit, next?.commit ?? null) : []),
          // Of a clean result, git leaves only new files staged.
          ...fileEffects('index', isClean ? changes.filter((change) => change.status === 'A').length : index.length),
          ...fileEffects('worktree', files.length),
        ],
        warnings: conflictNotes(conflicts),
        branch: branch ?? undefined,
        evidence: [
          withConflicts(
            diff,
            outcome.conflicts,
            changes.map(({ path }) => path),
          ),
          loose.section,
        ],
      };
    },
    async write() {
      const result = await repo.git(['stash', 'apply', '--quiet', entry.commit], {
        okExitCodes: [1],
        config: { 'stash.index': 'false' },
      });
      const found = (await readIndex(context)).entries.conflicts();
      if (found.length) throw conflictError(found, 'The entry stays in the stash. Edit the files and git_add them.');
      // The entry goes only if every file was written, which the exit code alone does not show.
      if (result.exitCode || /^error:/m.test(result.stderr)) throw new GitFailure('stash', result);
      await dropStashEntry(repo, entry.commit);
      return { message: POPPED };
    },
  });
}
