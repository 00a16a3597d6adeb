import { z } from 'zod';
import { ToolError } from '../errors';
import { BRANCHES, shortId } from '../git/ref-names';
import { readHead, readRef, readSymbolicRef, updateRef } from '../git/refs';
import type { Repository } from '../git/repository';
import { strandedCommits } from '../git/stranded';
import { isRebasedOrBisected, worktreeUsing } from '../git/worktrees';
import { defineTool } from './tool';
import { describeStranded } from './writing/lost-work';
import { undoable } from './writing/undoable';
import { commandOf, otherEffects, refEffects } from './writing/wording';

const success = (name: string, hash: string) => ({
  name,
  hash,
  message: `Deleted branch ${name}, which was at ${shortId(hash)}.`,
});

async function whyItMustStay(repo: Repository, ref: string): Promise<string | undefined> {
  if ((await readHead(repo)).ref === ref) return 'is the current branch. Switch to another with git_checkout first';
  if (await worktreeUsing(repo, ref)) return 'is open in another worktree';
  if (isRebasedOrBisected(repo.gitDir, ref)) return 'is being rebased or bisected';
  return (await readSymbolicRef(repo, ref)) && 'is a symbolic ref, and not a branch of its own';
}

export const gitBranchDelete = defineTool({
  description: 'Delete a local branch, merged or not. It must not be checked out. Branches on remotes are left alone.',
  actionClass: 'vcs.write',
  destructive: true,
  params: z.strictObject({ name: z.string().min(1).max(1024).describe('The local branch') }),
  result: z.object({ name: z.string(), hash: z.string().describe('The commit that it was at'), message: z.string() }),
  errors: { 'branch-not-found': 'There is no such local branch' },

  async plan({ name }, context) {
    const { repo } = context;
    const branch = name.startsWith(BRANCHES) ? name.slice(BRANCHES.length) : name;
    const ref = BRANCHES + branch;
    const commit = await readRef(repo, ref);
    if (!commit) throw new ToolError('branch-not-found', `There is no local branch ${name}. See git_branch_list.`);
    const objection = await whyItMustStay(repo, ref);
    if (objection) throw new ToolError('git-error', `${branch} ${objection}.`);
    const stranded = await strandedCommits(repo, commit, { without: ref });
    const hasSettings = repo.config.subsections('branch').includes(branch);

    return undoable(context, {
      facts: { ref, commit, stranded: stranded.length },
      footprint: { refs: [ref], stranded: [commit], branchConfig: hasSettings ? branch : undefined },
      describe: async () => ({
        summary: `Delete branch ${branch}`,
        command: commandOf('branch', '-D', branch),
        effects: [
          ...refEffects(ref, commit, null),
          ...otherEffects(hasSettings && `Removes the settings of ${branch}, such as its upstream`),
        ],
        branch,
        oldCommit: commit,
        ...(await describeStranded(context, stranded)),
      }),
      async write() {
        await updateRef(repo, { ref, from: commit, to: null, reason: 'branch: deleted' });
        if (hasSettings) await repo.editConfig(['--remove-section', `branch.${branch}`]);
        return success(name, commit);
      },
    });
  },

  async inspect({ ref, commit }, { repo }, { name }) {
    if (await readRef(repo, ref)) return { found: `${name} still exists.` };
    return { found: `${name} is gone.`, result: success(name, commit) };
  },
});
