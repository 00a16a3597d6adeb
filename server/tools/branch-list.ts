import { z } from 'zod';
import { defineTool } from './tool';

export const gitBranchList = defineTool({
  description: '',
  actionClass: 'vcs.read',
  params: z.strictObject({ remote: z.boolean().optional() }),
  result: z.object({
    branches: z.array(
      z.object({ name: z.string(), hash: z.string(), current: z.boolean(), upstream: z.string().nullable() }),
    ),
  }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
