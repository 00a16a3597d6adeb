import { z } from 'zod';
import { operationInProgress } from '../git/operation';
import { readHead } from '../git/refs';
import { readStatus, type TrackedChange } from '../git/status';
import { ResultBudget, readDraft, truncatedField } from './reading';
import { defineTool } from './tool';

/** Git prints over a hundred bytes of modes and ids with each path. */
const OUTPUT_PER_RESULT_BYTE = 32;

const paths = z.array(z.string());

export const gitStatus = defineTool({
  description:
    'List staged, unstaged, untracked and conflicted paths, with the current branch and how far it is ahead of or behind its upstream. A wholly untracked folder is listed as `folder/`.',
  actionClass: 'vcs.read',
  params: z.strictObject({}),
  result: z.object({
    staged: paths,
    unstaged: paths,
    untracked: paths,
    conflicts: paths,
    branch: z.string().nullable().describe('Null when HEAD is detached'),
    head: z.string().nullable(),
    upstream: z.string().nullable(),
    ahead: z.number(),
    behind: z.number(),
    operation: z.string().nullable().describe('A merge, rebase or the like in progress'),
    ...truncatedField,
  }),
  errors: {},
  async plan(_params, { repo, limits }) {
    return readDraft('Read the status', 'git status', async () => {
      const { branch, commit } = await readHead(repo);
      const maxBytes = limits.maxResultBytes * OUTPUT_PER_RESULT_BYTE;
      const status = await readStatus(repo, { untracked: 'normal', tracking: true, maxBytes });
      const budget = new ResultBudget(limits.maxResultBytes, status.truncated);
      const { upstream = null, ahead = 0, behind = 0 } = status;
      const position = { branch, head: commit, upstream, ahead, behind, operation: operationInProgress(repo) };
      budget.list([position]);
      const where = (test: (change: TrackedChange) => boolean) =>
        budget.list(status.tracked.filter(test).map(({ path }) => path));
      return {
        conflicts: where(({ conflicted }) => conflicted),
        staged: where(({ conflicted, staged }) => !conflicted && staged !== '.'),
        unstaged: where(({ unstaged }) => unstaged !== '.'),
        untracked: budget.list(status.untracked),
        ...position,
        ...budget.mark,
      };
    });
  },
});
