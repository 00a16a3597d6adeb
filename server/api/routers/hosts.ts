import { z } from 'zod';
import { actorOf } from '../../auth/principal';
import { hostSchema, listHosts, removeHost } from '../../hosts/roster';
import { adminProcedure, auditorProcedure, router } from '../trpc';

export const hostsRouter = router({
  list: auditorProcedure
    .meta({ rest: { method: 'GET', path: '/hosts', summary: 'List the hosts and their health' } })
    .output(z.object({ database: z.enum(['sqlite', 'postgresql']), items: z.array(hostSchema) }))
    .query(async ({ ctx: { services } }) => ({
      database: services.log.database.dialect,
      items: await listHosts(services),
    })),

  remove: adminProcedure
    .meta({ rest: { method: 'DELETE', path: '/hosts/{name}', summary: 'Take a host that is down off the list' } })
    .input(z.strictObject({ name: z.string() }))
    .output(z.object({}))
    .mutation(async ({ ctx, input }) => {
      await removeHost(ctx.services, actorOf(ctx.person), input.name);
      return {};
    }),
});
