import { z } from 'zod';
import { count } from '../count';
import { shortId, shortName } from '../git/ref-names';
import type { Repository } from '../git/repository';
import { isRestored, restore } from '../git/snapshots/restore';
import { footprintOf, planReversal, type Reversal } from '../git/snapshots/reversal';
import { differences, type HeadState, isEmpty, PARTS } from '../git/snapshots/state';
import { ChangedMeanwhile } from '../git/staging/index-draft';
import { STASH_REF } from '../git/stash';
import { strandedCommits } from '../git/stranded';
import type { Effect, Warning } from './plan';
import { defineTool } from './tool';
import { fingerprint } from './writing/fingerprint';
import { describeStranded } from './writing/lost-work';
import { restoredFiles, undoPreview } from './writing/undo-preview';
import { undoable } from './writing/undoable';
import { fileEffects, otherEffects, refEffects } from './writing/wording';

const UNDONE = 'The call was undone.';
const UNCERTAIN: Warning = {
  level: 'danger',
  code: 'outcome-unrecorded',
  message:
    'What the call left was not recorded as it ended, so later edits to the same files would be undone too. Check the diff.',
};

const place = ({ ref, commit }: HeadState) => ref ?? commit ?? '';
const placeName = ({ ref, commit }: HeadState) => (ref ? shortName(ref) : shortId(commit ?? ''));

function effectsOf(reversal: Reversal): Effect[] {
  const { before, now, scope, switchesHead } = reversal;
  const [stashNow = null, stashBefore = null] = [now, before].map((state) => state.stash.get(STASH_REF)?.[0]?.commit);
  const message = `Moves HEAD from ${placeName(now.head)} back to ${placeName(before.head)}`;
  const { operation } = before.head;
  return [
    ...(switchesHead ? [{ kind: 'head', from: place(now.head), to: place(before.head), message } as const] : []),
    ...scope.refs.flatMap((ref) => refEffects(ref, now.refs.get(ref) ?? null, before.refs.get(ref) ?? null)),
    ...(scope.stash.length ? refEffects(STASH_REF, stashNow, stashBefore) : []),
    ...fileEffects('index', scope.index.length),
    ...fileEffects('worktree', restoredFiles(reversal).length),
    ...otherEffects(
      scope.mergeState.length > 0 &&
        operation !== now.head.operation &&
        (operation ? `Puts the ${operation} back in progress` : `Ends the ${now.head.operation} in progress`),
    ),
    ...scope.branchConfig.flatMap((branch) => otherEffects(`Restores the settings of ${branch}`)),
  ];
}

function summaryOf(reversal: Reversal): string {
  const { before, scope, switchesHead } = reversal;
  const files = restoredFiles(reversal).length;
  const things = [
    ...(switchesHead ? [`HEAD to ${placeName(before.head)}`] : []),
    ...scope.refs.map((ref) => {
      const commit = before.refs.get(ref);
      return commit ? `${shortName(ref)} to ${shortId(commit)}` : `no branch ${shortName(ref)}`;
    }),
    ...(scope.stash.length ? ['the stash'] : []),
    ...(files ? [count(files, 'file')] : []),
    ...(scope.index.length ? ['the index'] : []),
  ];
  return things.length ? `Undo, which restores: ${things.join(', ')}` : 'Undo a call that changed nothing';
}

/** The one branch, or detached HEAD, that the undo moves; else the branch that it works on. */
function movementOf({ before, now, scope, switchesHead }: Reversal) {
  const [ref] = scope.refs;
  if (ref && !switchesHead) return { ref, from: now.refs.get(ref), to: before.refs.get(ref) };
  return switchesHead ? { ref: before.head.ref, from: now.head.commit, to: before.head.commit } : { ref: now.head.ref };
}

function strandedBy(repo: Repository, reversal: Reversal): Promise<string[]> | string[] {
  const { from, to } = movementOf(reversal);
  return from ? strandedCommits(repo, from, { without: reversal.scope.refs[0], keptBy: to ? [to] : [] }) : [];
}

export const undo = defineTool({
  description: 'Return all that an earlier call changed to what it was. Only an operator can ask for this.',
  actionClass: 'vcs.write',
  destructive: true,
  params: z.strictObject({ callId: z.string().min(1).max(64).describe('The call to undo') }),
  result: z.object({ message: z.string() }),
  errors: {
    'undo-conflict': 'Something that the undo would touch has changed since, and is named in `changed`',
    'not-undoable': 'There is no saved data for the call',
  },

  async plan({ callId }, context) {
    const reversal = await planReversal(context, callId);
    const { now, scope, switchesHead, scratch } = reversal;
    const overwritten = PARTS.map((part) => scope[part].map((key) => [key, now[part].get(key)]));

    // What the undo strands is measured against commits that may exist only among the saved objects.
    const withSaved = { ...context, repo: scratch.repo };

    return undoable(withSaved, {
      facts: { callId, overwritten: fingerprint([overwritten, switchesHead && now.head]) },
      footprint: await footprintOf(reversal),
      async describe() {
        const { ref, from, to } = movementOf(reversal);
        const returning = to ? [to, `^${from ?? now.head.commit ?? to}`] : [];
        const [left, evidence] = await Promise.all([
          describeStranded(context, await strandedBy(scratch.repo, reversal)),
          undoPreview(context, reversal, returning),
        ]);
        return {
          summary: summaryOf(reversal),
          command: `undo ${callId}`,
          effects: effectsOf(reversal),
          warnings: [...(reversal.archive.isAfterExact ? [] : [UNCERTAIN]), ...left.warnings],
          branch: ref ? shortName(ref) : undefined,
          oldCommit: from ?? undefined,
          newCommit: to ?? undefined,
          evidence: [...left.evidence, ...evidence],
        };
      },
      async write(_control, saved) {
        const changed = saved && differences(saved, now);
        const files = changed?.files.filter((path) => saved?.files.has(path)) ?? [];
        if (changed && !isEmpty({ ...changed, files, mergeState: [] })) throw new ChangedMeanwhile('the repository');
        await restore(context.repo, reversal);
        return { message: UNDONE };
      },
    });
  },

  async inspect({ callId }, context) {
    if (await isRestored(context, callId)) return { found: UNDONE, result: { message: UNDONE } };
    return { found: 'The undo did not finish. If it changed anything, undo it and then try again.' };
  },
});
