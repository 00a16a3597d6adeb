import { z } from 'zod';
import { savedScope } from '../git/snapshots';
import { filesMatch } from '../git/staging/overwrite';
import { listStash } from '../git/stash';
import { type Draft, defineTool } from './tool';
import { POPPED, planPop } from './writing/stash-pop';
import { planPush, STASHED } from './writing/stash-push';

type Facts = Awaited<ReturnType<typeof planPush | typeof planPop>>['facts'];

export const gitStash = defineTool({
  description:
    'push sets uncommitted changes aside and leaves the files as in HEAD; pop brings the newest entry back and drops it. On merge-conflict the entry and the markers stay.',
  actionClass: 'vcs.write',
  params: z.strictObject({
    action: z.enum(['push', 'pop']),
    message: z
      .string()
      .max(4096)
      .refine((text) => !text.includes('\0'), 'must hold no NUL')
      .optional()
      .describe('For push'),
    includeUntracked: z.boolean().optional().describe('For push. Ignored files always stay'),
  }),
  result: z.object({ message: z.string() }),
  errors: {
    'nothing-to-stash': 'There are no changes to push, or no entry to pop',
    'merge-conflict': 'The pop stopped with conflicts, listed in `conflicts`',
  },

  plan: ({ action, message, includeUntracked = false }, context): Promise<Draft<Facts, { message: string }>> =>
    action === 'push' ? planPush(context, message, includeUntracked) : planPop(context),

  async inspect(facts, context) {
    const entries = await listStash(context.repo);
    const saved = savedScope(context);
    if (facts.action === 'pop') {
      if (saved && !entries.some(({ commit }) => commit === facts.commit))
        return { found: 'The entry was popped.', result: { message: POPPED } };
      return { found: 'The entry is still in the stash. Some files may have been written: see git_status.' };
    }
    const [newest] = await context.repo.lookUp(entries.slice(0, 1).map(({ commit }) => `${commit}^{tree}`));
    if (newest?.id !== facts.trees.files) return { found: 'Nothing was stashed, and the files are as they were.' };
    if (saved && (await filesMatch(context, saved.files)))
      return { found: 'The changes were stashed.', result: { message: STASHED } };
    return { found: 'The changes are in the stash, but some are still in the working tree too.' };
  },
});
