import { z } from 'zod';
import { writeAs } from '../../auth/users';
import {
  addChannel,
  channelSchema,
  newChannelSchema,
  removeChannel,
  setEnabled,
  shownChannel,
} from '../../notify/channels';
import { deliverySchema, listDeliveries, sendNow } from '../../notify/deliveries';
import { queueTest } from '../../notify/outbox';
import { adminProcedure, router } from '../trpc';

const byId = z.strictObject({ id: z.uuid() });
const deliveryFilter = z.strictObject({
  channelId: z.uuid().optional(),
  limit: z.coerce.number().int().min(1).max(600).default(50),
});

export const notificationsRouter = router({
  channels: adminProcedure
    .meta({ rest: { method: 'GET', path: '/channels', summary: 'List notification channels' } })
    .output(z.object({ items: z.array(channelSchema) }))
    .query(async ({ ctx }) => ({
      items: (await ctx.services.log.queries.channel.findMany({ orderBy: { createdAt: 'asc' } })).map(shownChannel),
    })),

  add: adminProcedure
    .meta({ rest: { method: 'POST', path: '/channels', summary: 'Add a Slack channel or a webhook' } })
    .input(newChannelSchema)
    .output(channelSchema.extend({ secret: z.string().optional().describe("A webhook's signing secret, shown once") }))
    .mutation(({ ctx, input }) => addChannel(ctx.services, ctx.person, input)),

  setEnabled: adminProcedure
    .meta({ rest: { method: 'PUT', path: '/channels/{id}', summary: 'Turn a channel on or off' } })
    .input(byId.extend({ enabled: z.boolean() }))
    .output(channelSchema)
    .mutation(({ ctx: { services, person }, input: { id, enabled } }) =>
      writeAs(services.log, person, (transaction, actor) => setEnabled(transaction, actor, id, enabled)),
    ),

  remove: adminProcedure
    .meta({ rest: { method: 'DELETE', path: '/channels/{id}', summary: 'Remove a channel and its deliveries' } })
    .input(byId)
    .mutation(({ ctx: { services, person }, input }) =>
      writeAs(services.log, person, (transaction, actor) => removeChannel(transaction, actor, input.id)),
    ),

  test: adminProcedure
    .meta({ rest: { method: 'POST', path: '/channels/{id}/test', summary: 'Send a test message' } })
    .input(byId)
    .output(deliverySchema)
    .mutation(async ({ ctx: { services }, input }) => sendNow(services, (await queueTest(services, input.id)).id)),

  deliveries: adminProcedure
    .meta({ rest: { method: 'GET', path: '/deliveries', summary: 'Read the delivery log, newest first' } })
    .input(deliveryFilter.prefault({}))
    .output(z.object({ items: z.array(deliverySchema) }))
    .query(async ({ ctx, input }) => ({ items: await listDeliveries(ctx.services.log.queries, input) })),

  retry: adminProcedure
    .meta({ rest: { method: 'POST', path: '/deliveries/{id}/retry', summary: 'Try a delivery again now' } })
    .input(byId)
    .output(deliverySchema)
    .mutation(({ ctx, input }) => sendNow(ctx.services, input.id)),
});
