import { z } from 'zod';
import { requireAgent } from '../../auth/agents';
import { actorOf } from '../../auth/principal';
import { callSchema } from '../../calls/call';
import { approveAndGrant } from '../../calls/decisions';
import { replayWith, suggestRules } from '../../calls/rule-history';
import { Refusal } from '../../errors';
import { grantTermsSchema } from '../../rules/grants';
import { ALL_AGENTS, pause, resume } from '../../rules/pauses';
import { PRESETS } from '../../rules/presets';
import { definitionOf, definitionSchema, ruleSchema } from '../../rules/rule';
import { addRule, listRules, removeRule, replaceRules, requireRule, writtenRules } from '../../rules/rulebook';
import { A_MOMENT, replyWhenDone } from '../call-replies';
import { adminProcedure, auditorProcedure, operatorProcedure, router } from '../trpc';

const yaml = () => import('../../rules/yaml');
const yamlInput = z.strictObject({ yaml: z.string() });
const pauseInput = z.strictObject({
  agent: z
    .string()
    .regex(/^[\w.-]+$/)
    .optional()
    .describe('Leave out for all agents'),
});

export const rulesRouter = router({
  list: auditorProcedure
    .meta({ rest: { method: 'GET', path: '/rules', summary: 'List the rules and grants in force' } })
    .output(z.object({ items: z.array(ruleSchema) }))
    .query(async ({ ctx }) => ({ items: await listRules(ctx.services.log.queries) })),

  create: adminProcedure
    .meta({ rest: { method: 'POST', path: '/rules', summary: 'Add a rule' } })
    .input(definitionSchema)
    .output(ruleSchema)
    .mutation(({ ctx, input }) =>
      ctx.services.log.write((transaction) => addRule(transaction, actorOf(ctx.person), input)),
    ),

  replace: adminProcedure.input(z.strictObject({ id: z.string(), rule: definitionSchema })).mutation(({ ctx, input }) =>
    ctx.services.log.write(async (transaction) => {
      await removeRule(transaction, actorOf(ctx.person), await requireRule(transaction.queries, input.id));
      return addRule(transaction, actorOf(ctx.person), input.rule);
    }),
  ),

  remove: operatorProcedure
    .meta({
      rest: { method: 'DELETE', path: '/rules/{id}', summary: 'Remove a rule (admins) or end a grant (operators too)' },
    })
    .input(z.strictObject({ id: z.string() }))
    .output(ruleSchema)
    .mutation(({ ctx, input }) =>
      ctx.services.log.write(async (transaction) => {
        const rule = await requireRule(transaction.queries, input.id);
        if (!rule.expiresAt && ctx.person.role !== 'admin')
          throw new Refusal('forbidden', 'Only an admin may remove a rule.');
        return removeRule(transaction, actorOf(ctx.person), rule);
      }),
    ),

  grant: operatorProcedure
    .meta({
      rest: {
        method: 'POST',
        path: '/calls/{id}/grant',
        summary: 'Approve a call and allow more of its kind for a while',
      },
    })
    .input(z.strictObject({ id: z.string(), digest: z.string(), ...grantTermsSchema.shape }))
    .output(z.object({ grant: ruleSchema, call: callSchema }))
    .mutation(async ({ ctx, input }) => ({
      grant: await approveAndGrant(ctx.services, ctx.person, input),
      call: await replyWhenDone(ctx, input.id, A_MOMENT),
    })),

  export: auditorProcedure.query(async ({ ctx }) => ({
    yaml: (await yaml()).toYaml((await writtenRules(ctx.services.log.queries)).map(definitionOf)),
  })),

  import: adminProcedure
    .meta({ rest: { method: 'PUT', path: '/rules', summary: 'Replace the rules with those of a YAML text' } })
    .input(yamlInput)
    .mutation(async ({ ctx, input }) => {
      const wanted = (await yaml()).fromYaml(input.yaml);
      return ctx.services.log.write((transaction) => replaceRules(transaction, actorOf(ctx.person), wanted));
    }),

  /** A mutation only because its input is too long for a URL; it changes nothing. */
  preview: adminProcedure
    .meta({
      rest: {
        method: 'POST',
        path: '/rules/preview',
        summary: 'Show which past calls a change would decide differently',
      },
    })
    .input(
      z.strictObject({ yaml: z.string().optional(), add: definitionSchema.optional(), remove: z.string().optional() }),
    )
    .mutation(async ({ ctx, input }) => {
      const { queries } = ctx.services.log;
      const kept =
        input.yaml === undefined
          ? (await writtenRules(queries)).filter(({ id }) => id !== input.remove).map(definitionOf)
          : (await yaml()).fromYaml(input.yaml);
      return replayWith(queries, input.add ? [...kept, input.add] : kept);
    }),

  presets: adminProcedure.query(async () => {
    const { toYaml } = await yaml();
    return PRESETS.map(({ name, summary, rules }) => ({ name, summary, yaml: toYaml(rules) }));
  }),

  suggestions: adminProcedure.query(({ ctx }) => suggestRules(ctx.services.log.queries)),

  pauses: auditorProcedure.query(async ({ ctx }) =>
    (await ctx.services.log.queries.pause.findMany({ orderBy: { pausedAt: 'asc' } })).map(
      ({ agent, pausedBy, pausedAt }) => ({
        agent: agent === ALL_AGENTS ? null : agent,
        by: pausedBy,
        at: pausedAt.toISOString(),
      }),
    ),
  ),

  pause: operatorProcedure
    .meta({ rest: { method: 'POST', path: '/pause', summary: 'Stop anything new from running, for one agent or all' } })
    .input(pauseInput)
    .mutation(({ ctx, input: { agent } }) =>
      ctx.services.log.write(async (transaction) => {
        if (agent) await requireAgent(transaction.queries, agent);
        await pause(transaction, actorOf(ctx.person), agent ?? ALL_AGENTS);
      }),
    ),

  resume: operatorProcedure
    .meta({ rest: { method: 'POST', path: '/resume', summary: 'End a pause' } })
    .input(pauseInput)
    .mutation(({ ctx, input }) =>
      ctx.services.log.write((transaction) => resume(transaction, actorOf(ctx.person), input.agent ?? ALL_AGENTS)),
    ),
});
