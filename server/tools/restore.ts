import { z } from 'zod';
import { defineTool } from './tool';

export const gitRestore = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({
    paths: z.array(z.string().min(1)).min(1),
    staged: z.boolean().optional(),
    source: z.string().optional(),
  }),
  result: z.object({ paths: z.array(z.string()), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
