import { z } from 'zod';
import { holderOfLink } from '../../auth/password-links';
import { passwordSchema } from '../../auth/passwords';
import type { Role } from '../../auth/roles';
import type { Browser } from '../../auth/sessions';
import { signInBySso, switchToSso } from '../../auth/sso-accounts';
import { emailSchema } from '../../auth/users';
import { Refusal } from '../../errors';
import { browserOf, type Context, setSessionCookie } from '../context';
import type { Services } from '../services';
import { auditorProcedure, publicProcedure, router } from '../trpc';

const token = z.string().max(200);
const typedPassword = z.string().max(1024);
const ssoAnswer = z.object({ query: z.string().max(16_384) });

const startingSession = async (context: Context, start: (browser: Browser) => Promise<string>) =>
  setSessionCookie(context, await start(browserOf(context)));

const ssoPage = ({ publicUrl }: Services) => `${publicUrl}/sso`;

function requireSso({ sso }: Services) {
  if (!sso) throw new Refusal('not-found', 'Single sign-on is not set up on this server.');
  return sso;
}

const claimsFrom = (services: Services, query: string, { key }: Browser) =>
  requireSso(services).claimsFrom(new URL(`${ssoPage(services)}?${new URLSearchParams(query)}`), key);

export const authRouter = router({
  state: publicProcedure.query(async ({ ctx }) => {
    const person = await ctx.identify();
    const user =
      person?.kind === 'user' ? { id: person.id, email: person.email, role: person.role, via: person.via } : null;
    const { log, sessions, sso } = ctx.services;
    const needsSetup = !user && (await sessions.needsSetup());
    // Without an admin there may still be people who can sign in.
    const onlySetup = needsSetup && !sso && (await log.queries.user.count()) === 0;
    return { user, needsSetup, onlySetup, sso: Boolean(sso) };
  }),

  setup: publicProcedure
    .input(z.object({ token, email: emailSchema, password: passwordSchema }))
    .mutation(({ ctx, input }) =>
      startingSession(ctx, (browser) => ctx.services.sessions.setUp(input.token, input, browser)),
    ),

  signIn: publicProcedure
    .input(z.object({ email: emailSchema, password: typedPassword }))
    .mutation(({ ctx, input }) => startingSession(ctx, (browser) => ctx.services.sessions.signIn(input, browser))),

  signOut: auditorProcedure.mutation(async ({ ctx }) => {
    await ctx.services.sessions.signOut(ctx.person);
    setSessionCookie(ctx, null);
  }),

  changePassword: auditorProcedure
    .input(z.object({ current: typedPassword, password: passwordSchema }))
    .mutation(({ ctx, input }) =>
      startingSession(ctx, (browser) => ctx.services.sessions.changePassword(ctx.person, input, browser)),
    ),

  /** A mutation only so that the link's secret travels in a body, which no proxy logs. */
  inspectLink: publicProcedure.input(z.object({ token })).mutation(async ({ ctx, input }) => {
    const { email, role, invited } = await holderOfLink(ctx.services.log.queries, input.token);
    return { email, role: role as Role | null, invited };
  }),

  redeemLink: publicProcedure
    .input(z.object({ token, password: passwordSchema }))
    .mutation(({ ctx, input }) =>
      startingSession(ctx, (browser) => ctx.services.sessions.redeemLink(input.token, input.password, browser)),
    ),

  /** The flow must begin on `page`, where it ends: another origin of this server has another session key. */
  startSso: publicProcedure.mutation(async ({ ctx }) => {
    const page = ssoPage(ctx.services);
    return { page, url: await requireSso(ctx.services).authorizationUrl(page, browserOf(ctx).key) };
  }),

  finishSso: publicProcedure
    .input(ssoAnswer)
    .mutation(({ ctx, input }) =>
      startingSession(ctx, async (browser) =>
        signInBySso(ctx.services.log, await claimsFrom(ctx.services, input.query, browser), browser),
      ),
    ),

  switchToSso: auditorProcedure.input(ssoAnswer).mutation(({ ctx, input }) => {
    const { services, person } = ctx;
    if (person.via !== 'password') throw new Refusal('forbidden', 'Sign in with your password first.');
    return startingSession(ctx, async (browser) =>
      switchToSso(services.log, person, await claimsFrom(services, input.query, browser), browser),
    );
  }),
});
