import { z } from 'zod';
import { passwordSchema } from '../../auth/passwords';
import { emailSchema } from '../../auth/users';
import { setSessionCookie } from '../context';
import { auditorProcedure, publicProcedure, router } from '../trpc';

export const authRouter = router({
  state: publicProcedure.query(async ({ ctx }) => {
    const principal = await ctx.identify();
    const user = principal?.kind === 'user' ? { id: principal.id, email: principal.email, role: principal.role } : null;
    const { sessions, settings } = ctx.services;
    return { user, needsSetup: !user && (await sessions.needsSetup()), sso: Boolean(settings.oidcIssuer) };
  }),

  setup: publicProcedure
    .input(z.object({ token: z.string(), email: emailSchema, password: passwordSchema }))
    .mutation(async ({ ctx, input }) => setSessionCookie(ctx, await ctx.services.sessions.setUp(input.token, input))),

  signIn: publicProcedure
    .input(z.object({ email: emailSchema, password: z.string().max(1024) }))
    .mutation(async ({ ctx, input }) =>
      setSessionCookie(ctx, await ctx.services.sessions.signIn(input, ctx.request.socket.remoteAddress ?? '')),
    ),

  signOut: auditorProcedure.mutation(async ({ ctx }) => {
    await ctx.services.sessions.signOut(ctx.person);
    setSessionCookie(ctx, null);
  }),
});
