import { ToolError } from '../../errors';
import { commitsIn } from '../../git/merge-state';
import { operationInProgress } from '../../git/operation';
import { listPaths } from '../../git/paths';
import type { Head } from '../../git/refs';
import { IndexDraft } from '../../git/staging/index-draft';
import { readIndex } from '../../git/staging/read-index';
import type { Scratch } from '../../git/staging/scratch';
import type { ToolContext } from '../tool';
import { filesToStage, pathsInRepository } from './given-paths';

export interface CommitContent {
  tree: string;
  /** With `files`: the index in which they are staged too, and the paths that this changes. */
  index?: IndexDraft;
  restaged: string[];
}

export async function stagedContent(context: ToolContext, scratch: Scratch): Promise<CommitContent> {
  const index = await readIndex(context);
  const conflicts = index.entries.conflicts();
  if (conflicts.length) {
    throw new ToolError('git-error', `Unresolved conflicts in ${listPaths(conflicts)}. Edit and git_add them first.`);
  }
  return { tree: await new IndexDraft(scratch, index).writeTree(), restaged: [] };
}

/** HEAD's tree with only these files changed, to what they are on disk. */
export async function namedContent(
  context: ToolContext,
  scratch: Scratch,
  head: Head,
  given: string[],
): Promise<CommitContent> {
  const { repo } = context;
  const paths = pathsInRepository(context, given, 'path-out-of-bounds');
  if (['MERGE_HEAD', 'CHERRY_PICK_HEAD'].some((name) => commitsIn(repo, name).length)) {
    const advice = 'Stage the files with git_add, then commit without `files`.';
    throw new ToolError('git-error', `A ${operationInProgress(repo)} is committed whole. ${advice}`);
  }
  const [current, partial] = await Promise.all([readIndex(context), IndexDraft.ofTree(scratch, head.commit)]);
  const committed = partial.read();
  const commit = head.commit ? { id: head.commit, entries: committed } : undefined;
  const files = await filesToStage(repo, paths, { index: current.entries, commit }, 'git-error');
  const index = new IndexDraft(scratch, current);
  await index.stage(files);
  const staged = index.read();
  const changed = new Set(committed.differences(staged));
  await partial.set(files.filter((file) => changed.has(file)).map((file) => [file, staged.entries(file)]));
  return { tree: await partial.writeTree(), index, restaged: current.entries.differences(staged) };
}
