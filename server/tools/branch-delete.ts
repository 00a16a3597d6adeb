import { z } from 'zod';
import { defineTool } from './tool';

export const gitBranchDelete = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({ name: z.string().min(1) }),
  result: z.object({ name: z.string(), hash: z.string(), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
