import { z } from 'zod';
import { defineTool } from './tool';

export const gitDiff = defineTool({
  description: '',
  actionClass: 'vcs.read',
  params: z.strictObject({ ref: z.string().optional(), path: z.string().optional(), staged: z.boolean().optional() }),
  result: z.object({ diff: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
