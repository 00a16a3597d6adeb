import { z } from 'zod';
import { defineTool } from './tool';

export const gitReset = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({ mode: z.enum(['soft', 'mixed', 'hard']), ref: z.string().min(1) }),
  result: z.object({ mode: z.string(), ref: z.string(), message: z.string(), warning: z.string().optional() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
