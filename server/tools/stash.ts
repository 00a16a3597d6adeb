import { z } from 'zod';
import { defineTool } from './tool';

export const gitStash = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({
    action: z.enum(['push', 'pop']),
    message: z.string().optional(),
    includeUntracked: z.boolean().optional(),
  }),
  result: z.object({ message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
