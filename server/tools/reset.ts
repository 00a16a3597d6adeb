import { z } from 'zod';
import { ToolError } from '../errors';
import { clearMergeState, commitsIn, setOrigHead } from '../git/merge-state';
import { operationInProgress } from '../git/operation';
import { shortId } from '../git/ref-names';
import { type Head, readHead, readRef, updateRef } from '../git/refs';
import { withSources } from '../git/remotes/sources';
import { resolveRevision } from '../git/revisions';
import { savedScope } from '../git/snapshots';
import { IndexDraft } from '../git/staging/index-draft';
import { applyOverwrite, filesMatch, overwriteWith } from '../git/staging/overwrite';
import { readIndex } from '../git/staging/read-index';
import { Scratch } from '../git/staging/scratch';
import { strandedCommits } from '../git/stranded';
import { sourcesForEntries } from './downloads';
import { defineTool, type ToolContext } from './tool';
import { entriesPrint, fingerprint, indexMatches } from './writing/fingerprint';
import { describeStranded, findLostWork } from './writing/lost-work';
import { refuseDuringOperation } from './writing/merging';
import { undoable } from './writing/undoable';
import { treeDiff } from './writing/version-diff';
import { commandOf, fileEffects, headName, otherEffects, refEffects } from './writing/wording';

const modeSchema = z.enum(['soft', 'mixed', 'hard']);
type Mode = z.infer<typeof modeSchema>;

const REACH = {
  soft: 'The index and files are kept',
  mixed: 'The index is reset and files are kept',
  hard: 'The index and files are reset',
};
const HARD_WARNING = 'A hard reset discards uncommitted changes to tracked files. Only an operator can undo it.';

const success = (mode: Mode, ref: string, commit: string) => ({
  mode,
  ref,
  message: `HEAD is now at ${shortId(commit)}. ${REACH[mode]}.`,
  ...(mode === 'hard' && { warning: HARD_WARNING }),
});

/** What a mixed or hard reset does besides moving HEAD. */
async function planContent(context: ToolContext, head: Head, commit: string, isHard: boolean) {
  const index = await readIndex(context);
  const scratch = new Scratch(context);
  const draft = new IndexDraft(scratch, index);
  const [committed] = await Promise.all([IndexDraft.ofTree(scratch, head.commit), draft.resetTo(commit)]);
  const indexAfter = draft.read();
  const overwrite = isHard ? await overwriteWith(draft, index.entries) : undefined;
  const change = { committed: committed.read(), index, indexAfter, doomed: overwrite?.doomed };
  const restaged = index.entries.differences(indexAfter);
  return {
    draft,
    overwrite,
    sources: await sourcesForEntries(context, indexAfter, overwrite?.written ?? []),
    restaged,
    print: await entriesPrint(indexAfter, restaged),
    lost: await findLostWork(context, scratch, change),
  };
}

export const gitReset = defineTool({
  description:
    'Move the current branch to a commit. soft keeps the index and files; mixed also resets the index; hard also overwrites files, discarding uncommitted work. To unstage or discard single files use git_restore.',
  actionClass: 'vcs.write',
  destructive: true,
  params: z.strictObject({
    mode: modeSchema,
    ref: z.string().min(1).describe('A branch, tag or commit, such as HEAD~1'),
  }),
  result: z.object({
    mode: modeSchema,
    ref: z.string(),
    message: z.string(),
    warning: z.string().optional().describe('Hard resets only'),
  }),
  errors: { 'invalid-ref': '`ref` names no commit' },

  async plan({ mode, ref: given }, context) {
    const { repo } = context;
    const to = (await resolveRevision(repo, given))?.commit;
    if (!to) throw new ToolError('invalid-ref', `${given} names no commit. Use a branch, tag or commit id, or HEAD~1.`);
    if (mode === 'soft') {
      refuseDuringOperation(repo, 'rebase', 'am', 'cherry-pick', 'revert');
      if ((await readIndex(context)).entries.conflicts().length) {
        throw new ToolError('git-error', 'A soft reset cannot be made while there are unresolved conflicts.');
      }
    }
    const head = await readHead(repo);
    const ref = head.ref ?? 'HEAD';
    const from = head.commit;
    const [content, stranded] = await Promise.all([
      mode === 'soft' ? undefined : planContent(context, head, to, mode === 'hard'),
      from ? strandedCommits(repo, from, { without: head.ref ?? undefined, keptBy: [to] }) : [],
    ]);
    const { restaged = [], overwrite } = content ?? {};
    const files = overwrite?.touched ?? [];
    const abandoned = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'].flatMap((name) => commitsIn(repo, name));

    return undoable(context, {
      facts: {
        mode,
        ref,
        from,
        to,
        abandoned,
        stranded: stranded.length,
        index: content?.print ?? null,
        overwritten: fingerprint([files, content?.lost.versions]),
      },
      sources: content?.sources,
      footprint: {
        refs: [ref],
        index: restaged,
        files,
        mergeState: true,
        stranded: from && from !== to ? [from, `^${to}`] : [],
      },
      async describe() {
        const [lost, left, diff] = await Promise.all([
          content?.lost.describe(),
          describeStranded(context, stranded),
          from === to ? undefined : treeDiff(context, { title: 'From the old commit to the new', from, to }),
        ]);
        return {
          summary: `Reset ${headName(head)} to ${given} (${mode})`,
          command: commandOf('reset', `--${mode}`, given),
          effects: [
            ...refEffects(ref, from, to),
            ...fileEffects('index', restaged.length),
            ...fileEffects('worktree', files.length),
            ...otherEffects(abandoned.length > 0 && `Abandons the ${operationInProgress(repo)} in progress`),
          ],
          warnings: [...(lost?.warnings ?? []), ...left.warnings],
          branch: head.branch ?? undefined,
          oldCommit: from ?? undefined,
          newCommit: to,
          evidence: [...(lost?.evidence ?? []), ...left.evidence, ...(diff ? [diff.section] : [])],
        };
      },
      async write() {
        await overwrite?.requireUnchanged();
        await content?.draft.install();
        if (content && overwrite) await applyOverwrite(await withSources(context, content.sources), overwrite);
        clearMergeState(repo);
        if (from && from !== to) await setOrigHead(repo, from);
        if (from !== to) await updateRef(repo, { ref, from, to, reason: `reset: moving to ${given}` });
        return success(mode, given, to);
      },
    });
  },

  async inspect(facts, context, { ref: given }) {
    const { mode, ref, to, index } = facts;
    const saved = savedScope(context);
    if ((await readRef(context.repo, ref)) !== to) {
      return { found: `${ref} is not at ${shortId(to)}. The index and files may be partly reset: see git_status.` };
    }
    const isDone =
      (!index || (await indexMatches(context, saved?.index, index))) &&
      (await filesMatch(context, saved?.files ?? [])) &&
      !commitsIn(context.repo, 'MERGE_HEAD').length;
    if (!isDone)
      return { found: `${ref} is at ${shortId(to)}, but the index or files are not as planned: see git_status.` };
    return { found: 'The reset was made.', result: success(mode, given, to) };
  },
});
