import { z } from 'zod';
import { defineTool } from './tool';

export const gitAdd = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({ paths: z.array(z.string().min(1)).min(1) }),
  result: z.object({ stagedPaths: z.array(z.string()) }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
