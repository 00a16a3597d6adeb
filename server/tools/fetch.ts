import { z } from 'zod';
import { defineTool } from './tool';

export const gitFetch = defineTool({
  description: '',
  actionClass: 'vcs.remote',
  params: z.strictObject({ remote: z.string().optional() }),
  result: z.object({ updated: z.array(z.string()), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
