import { z } from 'zod';
import { readAttachment } from '../../audit/attachments';
import { callSchema } from '../../calls/call';
import { approve, cancel, deny, stop } from '../../calls/decisions';
import { callListSchema, listCalls } from '../../calls/list';
import { earlierDenial, evidenceOf, inboxCalls, isRemoteNew, timelineOf, undoneBy } from '../../calls/review';
import { SAMPLE_AGENT } from '../../calls/sample';
import { isHeld } from '../../calls/standing';
import { previewUndo, undo } from '../../calls/undo';
import { type Evidence, planSchema } from '../../tools/plan';
import { A_MOMENT, needsPerson, replyWhenDone, replyWith, visibleCall } from '../call-replies';
import { agentProcedure, auditorProcedure, operatorProcedure, router, signedInProcedure } from '../trpc';

const ALLOWED_CALL_SECONDS = 25;

const id = z.string().regex(/^[^\0]{1,100}$/, 'This is not a call id');
const text = (max: number) =>
  z
    .string()
    .max(max)
    .nullish()
    .transform((given) => given || undefined);
const wait = z.coerce.number().min(0).max(60).nullish().describe('Seconds to hold the reply until the call is final');

export const submissionSchema = z.strictObject({
  tool: z.string(),
  params: z.record(z.string(), z.unknown()).nullish(),
  repo: text(4096).describe("A folder in the repository; by default the agent's own, else the one it last cloned"),
  intent: text(10_000).describe('Why the agent wants this; shown to the operator'),
  wait,
  hooksRun: z.array(z.string().max(64)).max(8).optional().describe('Hooks that the agent ran itself'),
  idempotencyKey: text(255).describe('The same as the Idempotency-Key header'),
  joinUnfinished: z.boolean().optional().describe('Return an identical unfinished call even though a key is given'),
});

export const callsRouter = router({
  submit: agentProcedure
    .meta({ rest: { method: 'POST', path: '/calls', summary: 'Submit a tool call' } })
    .input(submissionSchema)
    .output(callSchema)
    .mutation(async ({ ctx, input: { wait, ...input }, signal }) => {
      const idempotencyKey = input.idempotencyKey ?? ctx.request.headers['idempotency-key']?.toString();
      const call = await ctx.services.submissions.submit(ctx.agent, {
        ...input,
        params: input.params ?? {},
        idempotencyKey,
      });
      const patience =
        typeof wait === 'number' ? { seconds: wait } : { seconds: ALLOWED_CALL_SECONDS, until: needsPerson };
      return replyWhenDone(ctx, call.id, { ...patience, signal });
    }),

  get: signedInProcedure
    .meta({ rest: { method: 'GET', path: '/calls/{id}', summary: 'Read a call, or wait for it' } })
    .input(z.object({ id, wait }))
    .output(callSchema)
    .query(async ({ ctx, input, signal }) => {
      await visibleCall(ctx, input.id);
      return replyWhenDone(ctx, input.id, { seconds: input.wait ?? 0, signal });
    }),

  list: signedInProcedure
    .meta({ rest: { method: 'GET', path: '/calls', summary: 'List calls, newest first; an agent sees its own' } })
    .input(callListSchema.prefault({}))
    .output(z.object({ items: z.array(callSchema), nextCursor: z.string().nullable() }))
    .query(async ({ ctx, input }) => {
      const agent = ctx.principal.kind === 'agent' ? ctx.principal.name : input.agent;
      if (input.agent && input.agent !== agent) return { items: [], nextCursor: null };
      const { items, nextCursor } = await listCalls(ctx.services.log.database, { ...input, agent });
      return { items: items.map((record) => replyWith(ctx, record)), nextCursor };
    }),

  approve: operatorProcedure
    .meta({ rest: { method: 'POST', path: '/calls/{id}/approve', summary: 'Approve a plan and run it' } })
    .input(z.strictObject({ id, digest: z.string(), comment: text(2000) }))
    .output(callSchema)
    .mutation(async ({ ctx, input }) =>
      replyWhenDone(ctx, (await approve(ctx.services, ctx.person, input)).id, A_MOMENT),
    ),

  deny: operatorProcedure
    .meta({ rest: { method: 'POST', path: '/calls/{id}/deny', summary: 'Deny a call' } })
    .input(z.strictObject({ id, reason: text(2000) }))
    .output(callSchema)
    .mutation(async ({ ctx, input }) => replyWith(ctx, await deny(ctx.services, ctx.person, input))),

  cancel: agentProcedure
    .meta({ rest: { method: 'POST', path: '/calls/{id}/cancel', summary: 'Withdraw a call that has not started' } })
    .input(z.strictObject({ id }))
    .output(callSchema)
    .mutation(async ({ ctx, input }) =>
      replyWith(ctx, await cancel(ctx.services, ctx.agent, (await visibleCall(ctx, input.id)).id)),
    ),

  stop: operatorProcedure
    .meta({ rest: { method: 'POST', path: '/calls/{id}/stop', summary: 'Stop a running network call' } })
    .input(z.strictObject({ id }))
    .output(callSchema)
    .mutation(async ({ ctx, input }) =>
      replyWhenDone(ctx, (await stop(ctx.services, ctx.person, input.id)).id, A_MOMENT),
    ),

  undoPlan: operatorProcedure
    .meta({ rest: { method: 'GET', path: '/calls/{id}/undo', summary: 'Preview the undo of a call' } })
    .input(z.object({ id }))
    .output(planSchema.extend({ evidence: z.custom<Evidence>().meta({ type: 'array' }) }))
    .query(({ ctx, input }) => previewUndo(ctx.services, ctx.person, input.id)),

  undo: operatorProcedure
    .meta({ rest: { method: 'POST', path: '/calls/{id}/undo', summary: 'Undo a call; the answer is the new call' } })
    .input(z.strictObject({ id, digest: text(200) }))
    .output(callSchema)
    .mutation(async ({ ctx, input }) =>
      replyWhenDone(ctx, (await undo(ctx.services, ctx.services.runner, ctx.person, input)).id, A_MOMENT),
    ),

  inbox: auditorProcedure.query(async ({ ctx }) => {
    // Read first, so that a feed which starts here misses nothing.
    const { seq } = ctx.services.log.head;
    return { seq, items: (await inboxCalls(ctx.services)).map((record) => replyWith(ctx, record)) };
  }),

  detail: auditorProcedure.input(z.object({ id })).query(async ({ ctx, input }) => {
    const { services } = ctx;
    const { queries } = services.log;
    const record = await services.store.get(input.id);
    const isWatchedHere = services.isOwn(record.node) && !record.undoOf && record.agent !== SAMPLE_AGENT;
    return {
      call: replyWith(ctx, record),
      timeline: await timelineOf(queries, record.id),
      output: await readAttachment(queries, record.outputHash),
      returned: record.returned,
      /** Null where this host cannot know. */
      agentWaiting: isWatchedHere ? services.activity.isAgentWaiting(record.id) : null,
      held: record.status === 'approved' && (await isHeld(services, record)),
      deniedBefore: await earlierDenial(queries, record),
      remoteIsNew: await isRemoteNew(queries, record),
      undoneBy: await undoneBy(queries, record),
      progress: services.activity.progressOf(record.id),
    };
  }),

  evidence: auditorProcedure
    .input(z.object({ id, digest: z.string() }))
    .query(async ({ ctx: { services }, input }) =>
      evidenceOf(services.log.queries, await services.store.get(input.id), input.digest),
    ),
});
