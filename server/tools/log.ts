import { z } from 'zod';
import { defineTool } from './tool';

export const gitLog = defineTool({
  description: '',
  actionClass: 'vcs.read',
  params: z.strictObject({
    limit: z.number().int().positive().optional(),
    path: z.string().optional(),
    ref: z.string().optional(),
  }),
  result: z.object({
    commits: z.array(z.object({ hash: z.string(), message: z.string(), author: z.string(), date: z.string() })),
  }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
