import { z } from 'zod';
import { defineTool } from './tool';

export const gitClone = defineTool({
  description: '',
  actionClass: 'vcs.remote',
  params: z.strictObject({ url: z.string(), path: z.string().min(1) }),
  result: z.object({ url: z.string(), path: z.string(), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
