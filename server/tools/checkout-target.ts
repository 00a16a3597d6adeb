import { ToolError } from '../errors';
import { BRANCHES, isObjectId, REMOTES, shortName } from '../git/ref-names';
import type { Head } from '../git/refs';
import type { Repository } from '../git/repository';
import { parseRevision, resolveRevision } from '../git/revisions';
import { checkNewBranch } from './new-branch';

export interface Target {
  commit: string;
  /** Null detaches HEAD. */
  branch: string | null;
  /** Set when the branch is to be made, tracking this remote's branch of the same name. */
  remote: string | null;
}

async function targetOnRemote(repo: Repository, name: string): Promise<Target | undefined> {
  if (name === 'HEAD' || parseRevision(name)?.name !== name) return undefined;
  const found: Target[] = [];
  for (const remote of repo.config.subsections('remote')) {
    const revision = await resolveRevision(repo, `${REMOTES}${remote}/${name}`);
    if (revision) found.push({ commit: revision.commit, branch: name, remote });
  }
  if (found.length > 1) {
    const names = found.map(({ remote }) => `${remote}/${name}`);
    throw new ToolError(
      'git-error',
      `${name} is on several remotes: ${names.join(', ')}. Create it with git_branch, naming one of them in \`from\`.`,
    );
  }
  if (found[0]) await checkNewBranch(repo, name);
  return found[0];
}

/** Where `git_checkout` would leave HEAD. */
export async function resolveTarget(repo: Repository, text: string, head: Head): Promise<Target> {
  const revision = await resolveRevision(repo, text);
  if (!revision) {
    const target = await targetOnRemote(repo, text);
    if (target) return target;
    throw new ToolError(
      'ref-not-found',
      `${text} is not a branch, tag or commit. git_branch creates a branch, git_fetch brings new ones, and git_restore restores a file.`,
    );
  }
  const { commit, kind, ref } = revision;
  if (kind === 'head') return { commit, branch: head.branch, remote: null };
  if (!ref?.startsWith(BRANCHES)) return { commit, branch: null, remote: null };
  const branch = shortName(ref);
  // git switch takes only the short name.
  if (/^(-|@$|HEAD$)/.test(branch) || isObjectId(branch)) {
    throw new ToolError(
      'git-error',
      `git would misread the name of ${ref}. Make a branch from it with git_branch, and switch to that.`,
    );
  }
  return { commit, branch, remote: null };
}
