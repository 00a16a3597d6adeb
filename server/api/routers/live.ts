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
      for await (const item of follow(services, services.activity, after, signal ?? new AbortController().signal)) {
        if (!('event' in item)) {
          yield item;
          continue;
        }
        const { seq, at, type, actor, callId } = item.event;
        // Signing out or losing access is itself an event, and ends the feed.
        if (!callId && !(await ctx.identify())) throw trpcErrorOf(notSignedIn());
        yield tracked(String(seq), {
          event: { seq, at, type, actor, callId },
          call: item.record && replyWith(ctx, item.record),
        });
      }
    }),
});
