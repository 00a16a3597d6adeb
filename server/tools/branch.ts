import { z } from 'zod';
import { defineTool } from './tool';

export const gitBranch = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({ name: z.string().min(1), from: z.string().optional() }),
  result: z.object({ name: z.string(), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
