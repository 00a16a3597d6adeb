import { z } from 'zod';
import { defineTool } from './tool';

export const undo = defineTool({
  description: '',
  actionClass: 'vcs.write',
  params: z.strictObject({ callId: z.string().min(1) }),
  result: z.object({ message: z.string() }),
  errors: {},
  async plan() {
    throw new Error('not built');
  },
});
