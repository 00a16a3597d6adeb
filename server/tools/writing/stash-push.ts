import { ToolError } from '../../errors';
import { createCommit, withIdentity } from '../../git/new-commit';
import { listPaths, splitNul } from '../../git/paths';
import { shortId } from '../../git/ref-names';
import { readHead, readRef } from '../../git/refs';
import { withSources } from '../../git/remotes/sources';
import type { Repository } from '../../git/repository';
import { IndexDraft } from '../../git/staging/index-draft';
import { applyOverwrite, overwriteWith, readFromDisk } from '../../git/staging/overwrite';
import { readIndex } from '../../git/staging/read-index';
import { Scratch } from '../../git/staging/scratch';
import { dropStashEntry, pushStashEntry, STASH_REF } from '../../git/stash';
import { sourcesForEntries } from '../downloads';
import { fileChanges } from '../evidence/changes';
import { commitList } from '../evidence/commits';
import type { ToolContext } from '../tool';
import { stagedContent } from './commit-content';
import { refuseDuringOperation } from './merging';
import { undoable } from './undoable';
import { commandOf, fileEffects, nameOrCount, refEffects } from './wording';

export const STASHED = 'The changes are stashed. Bring them back with git_stash pop.';

/** Nested repositories, which git lists as folders, stay where they are. */
async function untrackedFiles(repo: Repository): Promise<string[]> {
  const { bytes } = await repo.git(['ls-files', '-z', '--others', '--exclude-standard']);
  return splitNul(bytes).filter((path) => !path.endsWith('/'));
}

/** The three trees of a stash entry (git-stash(1), "Discussion"), and what takes the changes away afterwards. */
async function collect(context: ToolContext, scratch: Scratch, commit: string, includeUntracked: boolean) {
  const index = await readIndex(context);
  const clean = new IndexDraft(scratch, index);
  const [staged, others] = await Promise.all([
    stagedContent(context, scratch),
    includeUntracked ? untrackedFiles(context.repo) : [],
    clean.resetTo(commit),
  ]);
  const committed = clean.read();
  const untracked = others.filter((path) => !committed.has(path));
  const overwrite = await overwriteWith(clean, index.entries, { extra: untracked });
  const taken = new Set(untracked);
  const isTracked = (path: string) => committed.has(path) || index.entries.has(path);
  const inTheWay = overwrite.doomed.filter((path) => !isTracked(path) && !taken.has(path));
  if (inTheWay.length) {
    throw new ToolError(
      'git-error',
      `Untracked or ignored files would be overwritten: ${listPaths(inTheWay)}. Move them first.`,
    );
  }
  const restaged = index.entries.differences(committed);
  const files = await readFromDisk(scratch, index, [...new Set([...overwrite.touched.filter(isTracked), ...restaged])]);
  const loose = new IndexDraft(scratch);
  await loose.stage(untracked);
  const trees = {
    index: staged.tree,
    files: await files.writeTree(),
    untracked: untracked.length ? await loose.writeTree() : null,
  };
  const sources = await sourcesForEntries(context, committed, overwrite.written);
  return { trees, clean, overwrite, restaged, sources };
}

export async function planPush(context: ToolContext, message: string | undefined, includeUntracked: boolean) {
  const { repo } = context;
  const { commit, branch } = await readHead(repo);
  if (!commit) throw new ToolError('git-error', 'Nothing can be stashed before the first commit.');
  refuseDuringOperation(repo, 'rebase', 'am');
  const scratch = new Scratch(context);
  const { trees, clean, overwrite, restaged, sources } = await collect(context, scratch, commit, includeUntracked);
  const [headTree] = await repo.lookUp([`${commit}^{tree}`]);
  if (trees.index === headTree?.id && trees.files === headTree.id && !trees.untracked) {
    const hint = includeUntracked ? '' : ' Untracked files are stashed only with includeUntracked.';
    throw new ToolError('nothing-to-stash', `There are no changes to stash.${hint}`);
  }

  async function store(base: string): Promise<string> {
    const signer = withIdentity(repo, context.agentName);
    const [summary] = (await commitList(context, { title: '', ids: [base] })).commits;
    const place = `${branch ?? '(no branch)'}: ${shortId(base)} ${summary?.subject}`;
    const title = message ? `On ${branch ?? '(no branch)'}: ${message}` : `WIP on ${place}`;
    const parts = await Promise.all([
      createCommit(signer, { tree: trees.index, parents: [base], message: `index on ${place}` }),
      ...(trees.untracked
        ? [createCommit(signer, { tree: trees.untracked, parents: [], message: `untracked files on ${place}` })]
        : []),
    ]);
    const entry = await createCommit(signer, { tree: trees.files, parents: [base, ...parts], message: title });
    await pushStashEntry(signer, { commit: entry, message: title });
    return entry;
  }

  return undoable(context, {
    facts: { action: 'push' as const, commit, branch, trees },
    sources,
    footprint: { stash: true, index: restaged, files: overwrite.touched },
    async describe() {
      const shown = { ...context, repo: scratch.repo };
      const sections = await Promise.all([
        fileChanges(shown, { title: 'Changes to stash', from: commit, to: trees.files }),
        fileChanges(shown, { title: 'Untracked files to stash', from: null, to: trees.untracked }),
      ]);
      return {
        summary: `Stash the changes to ${nameOrCount([...new Set([...overwrite.touched, ...restaged])])}`,
        command: commandOf('stash', 'push', includeUntracked && '--include-untracked', message && '-m', message),
        effects: [
          ...refEffects(STASH_REF, (await readRef(repo, STASH_REF)) ?? null, undefined),
          ...fileEffects('index', restaged.length),
          ...fileEffects('worktree', overwrite.touched.length),
        ],
        warnings: [],
        branch: branch ?? undefined,
        evidence: sections.map(({ section }) => section),
      };
    },
    async write() {
      await overwrite.requireUnchanged();
      await scratch.publish();
      const entry = await store(commit);
      await clean.install().catch(async (error) => {
        await dropStashEntry(repo, entry);
        throw error;
      });
      await applyOverwrite(await withSources(context, sources), overwrite);
      return { message: STASHED };
    },
  });
}
