import { z } from 'zod';
import { ToolError } from '../errors';
import { BRANCHES, shortId, shortName, TAGS } from '../git/ref-names';
import { readRef, updateRef } from '../git/refs';
import { resolveRevision } from '../git/revisions';
import { GitFailure } from '../git/runner';
import { commandLine } from './command-line';
import { checkNewBranch } from './new-branch';
import { defineTool, skippedHooksField } from './tool';
import { undoable } from './writing/undoable';
import { notes, refEffects } from './writing/wording';

interface Facts {
  ref: string;
  commit: string;
}

const created = ({ ref, commit }: Facts) => ({
  name: shortName(ref),
  hash: commit,
  message: `Created branch ${shortName(ref)} at ${shortId(commit)}.`,
});

export const gitBranch = defineTool({
  description: 'Create a branch, with no upstream. It does not switch to it: use git_checkout next.',
  actionClass: 'vcs.write',
  hooks: ['reference-transaction'],
  params: z.strictObject({
    name: z.string().min(1).describe('Such as feature/login'),
    from: z.string().optional().describe('Branch, tag or commit to start at; default HEAD'),
  }),
  result: z.object({ name: z.string(), hash: z.string(), message: z.string(), ...skippedHooksField }),
  errors: {
    'branch-already-exists': 'Choose another name, or switch to it with git_checkout.',
    'from-not-found': '`from` names no commit, or there is no commit yet.',
  },

  async plan({ name, from }, context) {
    const { repo } = context;
    await checkNewBranch(repo, name);
    const start = await resolveRevision(repo, from ?? 'HEAD');
    if (!start) {
      const message = from
        ? `${from} is not a branch, tag or commit. git_branch_list shows the branches, and git_fetch brings new ones.`
        : 'There is no commit to start a branch at yet. Commit first, or give `from`.';
      throw new ToolError('from-not-found', message);
    }
    const { commit } = start;
    const ref = BRANCHES + name;
    const facts: Facts = { ref, commit };
    return undoable(context, {
      facts,
      footprint: { refs: [ref] },
      async describe() {
        const origin = start.kind === 'commit' ? shortId(commit) : `${from ?? 'HEAD'} (${shortId(commit)})`;
        return {
          summary: `Create branch ${name} from ${origin}`,
          command: commandLine('branch', '--no-track', name, commit),
          effects: refEffects(ref, null, commit),
          warnings: notes('ambiguous-name', (await readRef(repo, TAGS + name)) && `A tag is also called ${name}.`),
          branch: name,
          newCommit: commit,
        };
      },
      async write() {
        const update = { ref, from: null, to: commit, reason: `branch: Created from ${commit}` };
        try {
          await updateRef(repo, update);
        } catch (error) {
          // Someone may have been quicker, which has an error of its own.
          if (error instanceof GitFailure) await checkNewBranch(repo, name);
          throw error;
        }
        if ((await readRef(repo, ref)) !== commit) {
          throw new ToolError('git-error', `git reported success, but ${name} is not at ${shortId(commit)}.`);
        }
        return created(facts);
      },
    });
  },

  async inspect(facts: Facts, { repo }) {
    const [name, now] = [shortName(facts.ref), await readRef(repo, facts.ref)];
    if (now === facts.commit) return { found: `The branch ${name} is at the planned commit.`, result: created(facts) };
    return {
      found: now ? `The branch ${name} exists, but at ${shortId(now)}.` : `The branch ${name} was not created.`,
    };
  },
});
