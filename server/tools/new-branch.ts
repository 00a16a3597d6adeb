import { ToolError } from '../errors';
import { BRANCHES, branchNameFault, shortName } from '../git/ref-names';
import { clashingRef, readRef } from '../git/refs';
import type { Repository } from '../git/repository';

/** Throws unless a branch of this name can be made. */
export async function checkNewBranch(repo: Repository, name: string): Promise<void> {
  const ref = BRANCHES + name;
  const refuse = (why: string) =>
    new ToolError('git-error', `${JSON.stringify(name)} cannot be a branch name: ${why}. Choose another.`);
  const fault = branchNameFault(name, repo.config.subsections('remote'));
  if (fault) throw refuse(fault);
  if (await readRef(repo, ref)) {
    throw new ToolError(
      'branch-already-exists',
      `The branch ${name} already exists. Choose another name, or switch to it with git_checkout.`,
    );
  }
  const clash = await clashingRef(repo, ref);
  if (clash) throw refuse(`the branch ${shortName(clash)} exists, and one name cannot be a folder of another`);
}
