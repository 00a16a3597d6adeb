import { count } from '../../count';
import { ToolError } from '../../errors';
import { predictMerge } from '../../git/merge-tree';
import { listPaths } from '../../git/paths';
import { shortId } from '../../git/ref-names';
import { readHead } from '../../git/refs';
import { withSources } from '../../git/remotes/sources';
import { IndexDraft, refreshIndex } from '../../git/staging/index-draft';
import { type IndexEntry, sameVersion } from '../../git/staging/index-file';
import { applyOverwrite, overwriteWith, readFromDisk } from '../../git/staging/overwrite';
import { type LoadedIndex, readIndex } from '../../git/staging/read-index';
import { Scratch } from '../../git/staging/scratch';
import { dropStashEntry, listStash, STASH_REF } from '../../git/stash';
import { type TreeChange, treeChanges } from '../../git/tree-changes';
import { sourcesForEntries } from '../downloads';
import { fileChanges } from '../evidence/changes';
import type { ToolContext } from '../tool';
import { stagedContent } from './commit-content';
import { entriesPrint, fingerprint } from './fingerprint';
import { conflictError, conflictNotes, withConflicts } from './merging';
import { undoable } from './undoable';
import { commandOf, fileEffects, refEffects } from './wording';

// `git stash apply` finds some obstacles only after it has written files, so the result is worked out here first.

export const POPPED = 'The stashed changes are back in the working tree, and the entry is dropped.';

const asEntries = ({ path, status, newMode, newId }: TreeChange): [string, IndexEntry[]] => [
  path,
  status === 'D' ? [] : [{ mode: newMode, id: newId, stage: 0, flags: [] }],
];

/** Merges the entry into the index's tree. Git before 2.40 takes no base, so each side is made a child of it. */
async function predictPop(context: ToolContext, entry: string) {
  const [base, stashed, untracked] = await context.repo.lookUp([`${entry}^1`, `${entry}^{tree}`, `${entry}^3`]);
  if (!base || !stashed) throw new ToolError('git-error', 'The newest stash entry is damaged.');
  const sides = new Scratch(context);
  const current = (await stagedContent(context, sides)).tree;
  function side(label: string, tree: string): string {
    const lines = [`tree ${tree}`, `parent ${base?.id}`, 'author - <> 0 +0000', 'committer - <> 0 +0000', '', ''];
    // Conflict markers repeat the name, and one in the form of `git describe` can say which side is which.
    return `${label}-0-g${sides.writeObject('commit', Buffer.from(lines.join('\n')))}`;
  }
  const scratch = sides.layer();
  const outcome = await predictMerge(scratch.repo, side('current', current), side('stashed', stashed.id));
  const [changes, extras] = await Promise.all([
    treeChanges(scratch.repo, current, outcome.tree),
    untracked ? treeChanges(context.repo, null, untracked.id) : [],
  ]);
  return { ...outcome, scratch, current, changes, extras, untracked: untracked?.id ?? null };
}

type Prediction = Awaited<ReturnType<typeof predictPop>>;

/** The files to write, provided that all they replace is safe in the index. */
async function planFiles(index: LoadedIndex, { scratch, changes, extras }: Prediction) {
  const source = new IndexDraft(scratch, index);
  const incoming = new Map([...changes, ...extras].map(asEntries));
  await source.set([...incoming]);
  await refreshIndex(source.repo);
  const overwrite = await overwriteWith(source, index.entries, { isWanted: (path) => incoming.has(path) });
  const disk = (await readFromDisk(scratch.layer(), index, overwrite.doomed)).read();
  const merged = source.read();
  const changed = new Set(changes.map(({ path }) => path));
  const isSafe = (path: string) => {
    const staged = index.entries.version(path);
    return (
      changed.has(path) && staged && !staged.flags.includes('skip-worktree') && sameVersion(staged, disk.version(path))
    );
  };
  const inTheWay = new Set([
    ...overwrite.doomed.filter((path) => !isSafe(path)),
    // An untracked file of the entry can clash with a tracked one, by its path or as a file does with a folder.
    ...index.entries.differences(merged).filter((path) => !incoming.has(path)),
    ...changes
      .filter(({ path, status, newId }) => status !== 'D' && merged.version(path)?.id !== newId)
      .map(({ path }) => path),
  ]);
  if (inTheWay.size) {
    throw new ToolError('git-error', `The pop would overwrite ${listPaths([...inTheWay])}. Commit or move that first.`);
  }
  return { source, overwrite };
}

export async function planPop(context: ToolContext) {
  const { repo } = context;
  const [{ branch }, [entry, next], index] = await Promise.all([readHead(repo), listStash(repo), readIndex(context)]);
  if (!entry) throw new ToolError('nothing-to-stash', 'The stash is empty, so there is nothing to pop.');
  const prediction = await predictPop(context, entry.commit);
  const { scratch, isClean, changes } = prediction;
  const conflicts = [...prediction.conflicts.keys()];
  const { source, overwrite } = await planFiles(index, prediction);
  // As git does: of a clean result only new files are staged, and of a conflict everything.
  const draft = new IndexDraft(scratch, index);
  const staged = changes.filter(({ status }) => !isClean || status === 'A').map(asEntries);
  await draft.set([...new Map([...staged, ...prediction.conflicts])]);
  const restaged = index.entries.differences(draft.read());
  const sources = await sourcesForEntries({ ...context, repo: scratch.repo }, source.read(), overwrite.written);

  return undoable(context, {
    sources,
    // Not the merged tree, which every staged file is part of.
    facts: {
      action: 'pop' as const,
      commit: entry.commit,
      branch,
      onto: await entriesPrint(index.entries, [...changes.map(({ path }) => path), ...conflicts]),
      files: fingerprint(overwrite.touched),
    },
    footprint: { stash: true, index: restaged, files: overwrite.touched, stranded: [entry.commit] },
    async describe() {
      const shown = { ...context, repo: scratch.repo };
      const [diff, loose] = await Promise.all([
        fileChanges(shown, { title: 'Changes to bring back', from: prediction.current, to: prediction.tree }),
        fileChanges(shown, { title: 'Untracked files to bring back', from: null, to: prediction.untracked }),
      ]);
      const ending = isClean ? '' : `: stops with ${count(conflicts.length, 'conflict')}`;
      return {
        summary: `Pop the newest stash entry (${shortId(entry.commit)})${ending}`,
        command: commandOf('stash', 'pop'),
        effects: [
          ...(isClean ? refEffects(STASH_REF, entry.commit, next?.commit ?? null) : []),
          ...fileEffects('index', restaged.length),
          ...fileEffects('worktree', overwrite.touched.length),
        ],
        warnings: conflictNotes(conflicts),
        branch: branch ?? undefined,
        evidence: [withConflicts(diff, conflicts, changes), loose.section],
      };
    },
    async write() {
      await overwrite.requireUnchanged();
      await scratch.publish();
      await draft.install();
      await applyOverwrite(await withSources({ ...context, repo: source.repo }, sources), overwrite);
      await refreshIndex(repo);
      if (!isClean) throw conflictError(conflicts, 'The entry stays in the stash. Edit the files and git_add them.');
      await dropStashEntry(repo, entry.commit);
      return { message: POPPED };
    },
  });
}
