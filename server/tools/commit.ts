import { z } from 'zod';
import { defineTool } from './tool';

export const gitCommit = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({
    message: z.string().min(1),
    files: z.array(z.string()).optional(),
    author: z.string().optional(),
    sign: z.boolean().optional(),
  }),
  result: z.object({ hash: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
