import { ToolError } from '../errors';
import { checkMergeLeftovers } from '../git/merge-state';
import { listPaths } from '../git/paths';
import { readHead } from '../git/refs';
import { setUpstream } from '../git/remotes/configured';
import type { Repository } from '../git/repository';
import { GitFailure } from '../git/runner';
import { readStatus } from '../git/status';
import { SUBMODULE_MODE, type TreeChange } from '../git/tree-changes';
import { type Switch, staysPut } from './checkout-description';

/** Those of the changed files that are not as HEAD has them. */
export async function unwritten(repo: Repository, changes: TreeChange[]): Promise<string[]> {
  const changed = new Set(
    changes.filter(({ oldMode, newMode }) => ![oldMode, newMode].includes(SUBMODULE_MODE)).map(({ path }) => path),
  );
  const { tracked, untracked } = await readStatus(repo);
  return [...tracked.map(({ path }) => path), ...untracked].filter((path) => changed.has(path));
}

/** Switches, checks the outcome against the plan, and returns what git said. */
export async function runSwitch(repo: Repository, { head, target, changes }: Switch): Promise<string> {
  const { branch, remote, commit } = target;
  const where = !branch ? ['--detach', commit] : remote ? ['--no-track', '--create', branch, commit] : [branch];
  checkMergeLeftovers(repo);
  // Without --quiet it also lists local changes, for which it starts git in each submodule.
  const result = await repo.git(['switch', '--quiet', '--no-guess', '--no-overwrite-ignore', ...where], {
    okExitCodes: 'any',
  });
  if (result.exitCode !== 0) {
    const failure = new GitFailure('switch', result);
    // Only git itself sees an edit to a file that is marked assume-unchanged or skip-worktree.
    throw /Your local changes/.test(result.stderr) ? new ToolError('uncommitted-changes', failure.message) : failure;
  }
  if (branch && remote) await setUpstream(repo, branch, remote);
  const now = await readHead(repo);
  if (!staysPut({ head: now, target })) {
    throw new ToolError(
      'git-error',
      `HEAD is at ${now.commit}, not at ${commit} as planned: something else moved it meanwhile.`,
    );
  }
  // On a full disk git leaves a file cut short, complains, and exits 0.
  const damaged = /^(error|fatal):/m.test(result.stderr) ? await unwritten(repo, changes) : [];
  if (damaged.length > 0) {
    throw new ToolError(
      'git-error',
      `HEAD moved from ${head.branch ?? head.commit}, but not all files were written (${listPaths(damaged)}). Mend the cause, then use git_restore on them. git said: ${result.stderr.trim().slice(-2000)}`,
    );
  }
  return result.stderr;
}
