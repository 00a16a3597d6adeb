import { z } from 'zod';
import { defineTool } from './tool';

export const gitMerge = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({ branch: z.string().min(1) }),
  result: z.object({ merged: z.boolean(), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
