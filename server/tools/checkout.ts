import { z } from 'zod';
import { defineTool } from './tool';

export const gitCheckout = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({ ref: z.string().min(1) }),
  result: z.object({ ref: z.string(), message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
