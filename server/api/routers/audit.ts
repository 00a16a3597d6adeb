import { z } from 'zod';
import { eventTypes, listEvents } from '../../audit/event-list';
import { loadPublicKey, publicPem } from '../../audit/signing-key';
import { actorOf } from '../../auth/principal';
import { CallIndex } from '../../calls/lookup/call-index';
import { chartsOf } from '../../calls/lookup/charts';
import { callFilterSchema } from '../../calls/lookup/filter';
import { exportAudit, formatSchema } from '../../calls/reports/export';
import { runVerification, verificationState } from '../../calls/verifications';
import { tools } from '../../tools/registry';
import { auditorProcedure, notSignedIn, router } from '../trpc';

const CONTENT_TYPES = { jsonl: 'application/x-ndjson; charset=utf-8', csv: 'text/csv; charset=utf-8' };

export const auditRouter = router({
  export: auditorProcedure
    .meta({
      rest: { method: 'GET', path: '/audit/export', summary: 'Stream the log, or a signed report of some calls' },
    })
    // Strict, since a misspelt filter would be signed as no filter.
    .input(
      z
        .strictObject({ ...callFilterSchema.shape, format: formatSchema, sessionKey: z.string().optional() })
        .prefault({}),
    )
    .query(async function* ({ ctx, input: { format, sessionKey, ...filter }, signal }) {
      const { services, response } = ctx;
      if (!response.headersSent) {
        const name = `countersign-audit-${new Date().toISOString().slice(0, 10)}.${format}`;
        response.setHeader('Content-Type', CONTENT_TYPES[format]);
        response.setHeader('Content-Disposition', `attachment; filename="${name}"`);
      }
      for await (const text of exportAudit(services.log, services.settings, format, filter)) {
        if (signal?.aborted || !(await ctx.identify())) throw notSignedIn();
        if (text) yield text;
      }
    }),

  key: auditorProcedure
    .meta({ rest: { method: 'GET', path: '/audit/key', summary: 'Read the public key that signs the log' } })
    .output(z.object({ pem: z.string() }))
    .query(async ({ ctx }) => ({ pem: publicPem(await loadPublicKey(ctx.services.settings)) })),

  verify: auditorProcedure
    .meta({ rest: { method: 'POST', path: '/audit/verify', summary: 'Verify the log and record the verdict' } })
    .output(
      z.object({
        fault: z.object({ message: z.string(), seq: z.number().nullable() }).nullable(),
        summary: z.string(),
        notes: z.array(z.string()),
      }),
    )
    .mutation(({ ctx: { services, person } }) => runVerification(services.log, services.settings, actorOf(person))),

  state: auditorProcedure.query(({ ctx: { services } }) => verificationState(services.log, services.settings)),

  events: auditorProcedure
    .input(
      callFilterSchema
        .pick({ from: true, to: true })
        .extend({
          type: z
            .string()
            .regex(/^[\w.-]{1,100}$/)
            .optional(),
          cursor: z.int32().min(0).nullish(),
        })
        .prefault({}),
    )
    .query(({ ctx, input }) => listEvents(ctx.services.log, input)),

  charts: auditorProcedure
    .input(callFilterSchema.omit({ q: true }).prefault({}))
    .query(({ ctx, input }) => chartsOf(ctx.services.log.database, input)),

  choices: auditorProcedure.query(async ({ ctx: { services } }) => ({
    ...(await CallIndex.of(services.log.database)).choices(),
    tool: [...Object.keys(tools), 'undo'],
    type: await eventTypes(services.log.queries),
  })),
});
