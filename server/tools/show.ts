import { z } from 'zod';
import { defineTool } from './tool';

export const gitShow = defineTool({
  description: '',
  actionClass: 'vcs.read',
  params: z.strictObject({ ref: z.string().min(1), path: z.string().optional() }),
  result: z.object({
    commit: z.object({ hash: z.string(), message: z.string(), author: z.string(), date: z.string() }).optional(),
    diff: z.string().optional(),
    content: z.string().optional(),
  }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
