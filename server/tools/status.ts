import { z } from 'zod';
import { defineTool } from './tool';

export const gitStatus = defineTool({
  description: '',
  actionClass: 'vcs.read',
  params: z.strictObject({}),
  result: z.object({ staged: z.array(z.string()), unstaged: z.array(z.string()), untracked: z.array(z.string()) }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
