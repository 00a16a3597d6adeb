import { z } from 'zod';
import { defineTool } from './tool';

export const gitPush = defineTool({
  description: '',
  actionClass: 'vcs.remote',
  params: z.strictObject({ remote: z.string().optional(), branch: z.string().optional() }),
  result: z.object({ pushed: z.boolean(), remote: z.string(), branch: z.string(), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
