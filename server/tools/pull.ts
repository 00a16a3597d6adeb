import { z } from 'zod';
import { defineTool } from './tool';

export const gitPull = defineTool({
  description: '',
  actionClass: 'vcs.remote',
  params: z.strictObject({ remote: z.string().optional(), branch: z.string().optional() }),
  result: z.object({ message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
