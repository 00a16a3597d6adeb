import { z } from 'zod';
import { addAgent, listAgents, newAgentSchema, requireAgent, saveAgent } from '../../auth/agents';
import { actorOf } from '../../auth/principal';
import { revokeAgent } from '../../calls/decisions';
import { adminProcedure, auditorProcedure, router } from '../trpc';

const byName = z.object({ name: newAgentSchema.shape.name });

export const agentsRouter = router({
  list: auditorProcedure.query(async ({ ctx: { services } }) => {
    const { queries } = services.log;
    const items = (await listAgents(queries)).map(async (agent) => {
      const lastCall = await queries.call.findFirst({
        where: { agent: agent.name },
        orderBy: { seq: 'desc' },
        select: { createdAt: true },
      });
      const seen = Math.max(services.directory.lastSeen(agent.name) ?? 0, lastCall?.createdAt.getTime() ?? 0);
      return { ...agent, lastSeenAt: seen ? new Date(seen).toISOString() : null };
    });
    return { items: await Promise.all(items), url: services.publicUrl, workspaces: services.settings.workspace };
  }),

  create: adminProcedure.input(newAgentSchema).mutation(async ({ ctx, input }) => ({
    token: await ctx.services.log.write((transaction) =>
      addAgent(transaction, actorOf(ctx.person), { owner: ctx.person.email, ...input }),
    ),
  })),

  newToken: adminProcedure.input(byName).mutation(async ({ ctx, input }) => ({
    token: await ctx.services.log.write(async (transaction) => {
      await requireAgent(transaction.queries, input.name);
      return saveAgent(transaction, actorOf(ctx.person), input);
    }),
  })),

  revoke: adminProcedure
    .input(byName)
    .mutation(({ ctx, input }) => revokeAgent(ctx.services, actorOf(ctx.person), input.name)),
});
