import { z } from 'zod';
import { listRepositories } from '../../calls/repositories';
import { trustRefusedKey, untrust } from '../../calls/trust';
import { adminProcedure, auditorProcedure, router } from '../trpc';

export const repositoriesRouter = router({
  list: auditorProcedure.query(async ({ ctx }) => ({ items: await listRepositories(ctx.services) })),

  trust: adminProcedure
    .meta({
      rest: {
        method: 'POST',
        path: '/calls/{callId}/trust',
        summary: 'Trust the config key for which a call was refused',
      },
    })
    .input(z.strictObject({ callId: z.string() }))
    .mutation(async ({ ctx: { services, person }, input }) =>
      trustRefusedKey(services.log, person, await services.store.get(input.callId)),
    ),

  untrust: adminProcedure
    .input(z.strictObject({ id: z.string() }))
    .mutation(({ ctx, input }) => untrust(ctx.services.log, ctx.person, input.id)),
});
