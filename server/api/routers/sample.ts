import { startSample } from '../../calls/sample';
import { replyWith } from '../call-replies';
import { adminProcedure, router } from '../trpc';

export const sampleRouter = router({
  start: adminProcedure.mutation(async ({ ctx }) => {
    const { services } = ctx;
    const [workspace = ''] = services.settings.workspace;
    return replyWith(ctx, await startSample(services, services.submissions, ctx.person, workspace));
  }),
});
