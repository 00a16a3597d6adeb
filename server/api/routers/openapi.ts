import { z } from 'zod';
import type { JsonObject } from '../../json';
import { publicProcedure, router } from '../trpc';

export const openapiRouter = router({
  document: publicProcedure
    .meta({ rest: { method: 'GET', path: '/openapi.json', summary: 'This document' } })
    .output(z.record(z.string(), z.unknown()))
    // Loaded late: the document is made from the router that this procedure is part of.
    .query(
      async ({ ctx }): Promise<JsonObject> =>
        (await import('../openapi/document')).openapiDocument(ctx.services.publicUrl),
    ),
});
