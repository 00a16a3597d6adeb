import { tracked } from '@trpc/server';
import { z } from 'zod';
import { follow } from '../../calls/feed';
import { replyWith } from '../call-replies';
import { trpcErrorOf } from '../refusals';
import { auditorProcedure, notSignedIn, router } from '../trpc';

export const liveRouter = router({
  feed: auditorProcedure
    .input(z.object({ afterSeq: z.number().int().min(0).optional(), lastEventId: z.string().regex(/^\d+$/).nullish() }))
    .subscription(async function* ({ ctx, input, signal }) {
      const { services } = ctx;
      const after = Number(input.lastEventId ?? input.afterSeq ?? services.log.head.seq);
      let identifiedAt = Date.now();
      for await (const item of follow(services, services.activity, after, signal ?? new AbortController().signal)) {
        if (!('event' in item)) {
          yield item;
          continue;
        }
        const { seq, at, type, actor, callId } = item.event;
        // Losing access is itself an event, but a token's expiry is not.
        if (!callId || Date.now() - identifiedAt > 1000) {
          if (!(await ctx.identify())) throw trpcErrorOf(notSignedIn());
          identifiedAt = Date.now();
        }
        yield tracked(String(seq), {
          event: { seq, at, type, actor, callId },
          call: item.record && replyWith(ctx, item.record),
        });
      }
    }),
});
