import { checkMergeLeftovers, setOrigHead, writeMergeFile } from './merge-state';
import type { MergeOutcome } from './merge-tree';
import { encodePath, joinNul } from './paths';
import { readHead } from './refs';
import type { Repository } from './repository';
import { GitFailure, type GitOptions } from './runner';
import { refreshIndex, writeEntries } from './staging/index-draft';
import { readIndex } from './staging/read-index';
import type { ScratchContext } from './staging/scratch';

// A three-way `git merge` is never run: it stashes local edits first, for which it starts git in nested repositories.

const FAST_FORWARD = ['--ff-only', '--quiet', '--no-stat', '--no-autostash', '--no-overwrite-ignore'];

/** Git can fail to write a file and still exit with 0. */
async function writeFiles(repo: Repository, args: string[], options?: GitOptions) {
  const result = await repo.git(args, options);
  if (/^error:/m.test(result.stderr)) throw new GitFailure(String(args[0]), result);
  return result;
}

/** Moves HEAD, the index and the files forward to a commit. `action` is for the reflog. */
export async function fastForward(repo: Repository, to: string, action: string, flags: string[] = []): Promise<void> {
  checkMergeLeftovers(repo);
  // Reading it also checks the way to its reflog.
  const { ref } = await readHead(repo);
  const result = await writeFiles(repo, ['merge', ...FAST_FORWARD, ...flags, to], {
    env: { GIT_REFLOG_ACTION: action },
  });
  const now = await readHead(repo);
  if (now.ref !== ref || now.commit !== to) throw new GitFailure('merge', result);
}

export interface StoppedMerge extends Pick<MergeOutcome, 'tree' | 'conflicts'> {
  ours: string;
  theirs: string;
  message: string;
}

/** Leaves what `git merge` would when it stops with these conflicts. The tree must be in the repository. */
export async function leaveConflicts(context: ScratchContext, merge: StoppedMerge): Promise<void> {
  const { repo } = context;
  const paths = [...merge.conflicts.keys()];
  await setOrigHead(repo, merge.ours);
  await refreshIndex(repo);
  await writeFiles(repo, ['read-tree', '-m', '-u', merge.ours, merge.tree]);
  const { entries } = await readIndex(context);
  // A conflict outside a sparse checkout must be on disk to be resolved.
  const hidden = paths.filter((path) => entries.version(path)?.flags.includes('skip-worktree'));
  if (hidden.length) {
    await writeFiles(repo, ['checkout-index', '--ignore-skip-worktree-bits', '-z', '--stdin'], {
      input: joinNul(hidden),
    });
  }
  await writeEntries(repo, [...merge.conflicts]);
  const listed = paths.map((path) => `#\t${path.replaceAll('\n', '\n#\t')}\n`).join('');
  writeMergeFile(repo, 'MERGE_MSG', encodePath(`${merge.message}\n\n# Conflicts:\n${listed}`));
  writeMergeFile(repo, 'MERGE_MODE', Buffer.from('no-ff'));
  // Last, since it says that all the rest is in place.
  writeMergeFile(repo, 'MERGE_HEAD', Buffer.from(`${merge.theirs}\n`));
}
