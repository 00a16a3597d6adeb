import { initTRPC } from '@trpc/server';
import type { Principal } from '../auth/principal';
import { hasRole, type Role } from '../auth/roles';
import { Refusal } from '../errors';
import type { Context } from './context';
import { bodyOf, refusalOf, trpcErrorOf } from './refusals';

export interface Meta {
  /** The procedure's route under `/api/v1`. Parts in braces, the query and the body together are its input. */
  rest?: { method: 'GET' | 'POST' | 'PUT' | 'DELETE'; path: string; summary: string };
}

const t = initTRPC
  .context<Context>()
  .meta<Meta>()
  .create({
    isDev: false,
    sse: { ping: { enabled: true, intervalMs: 5000 }, client: { reconnectAfterInactivityMs: 15_000 } },
    errorFormatter({ shape, error }) {
      const { code, message } = bodyOf(refusalOf(error));
      return { ...shape, message, data: { ...shape.data, refusal: code } };
    },
  });

export const { router } = t;

export const publicProcedure = t.procedure.use(async ({ ctx, path, next }) => {
  const result = await next();
  if (result.ok) return result;
  const refusal = refusalOf(result.error);
  if (refusal.status >= 500)
    ctx.services.logger.error({ err: result.error.cause, procedure: path }, 'a request failed');
  if (refusal.retryAfterSeconds && !ctx.response.headersSent)
    ctx.response.setHeader('Retry-After', refusal.retryAfterSeconds);
  throw trpcErrorOf(refusal);
});

export const notSignedIn = () =>
  new Refusal('unauthenticated', 'Sign in, or send a valid token as "Authorization: Bearer TOKEN".');

export async function requirePrincipal(context: Context): Promise<Principal> {
  const principal = await context.identify();
  if (principal) return principal;
  throw notSignedIn();
}

/** For agents and people alike. */
export const signedInProcedure = publicProcedure.use(async ({ ctx, getRawInput, next }) => {
  // The body first: else a request could be held open, and finished after its token was revoked.
  await getRawInput().catch(() => {});
  return next({ ctx: { principal: await requirePrincipal(ctx) } });
});

export const agentProcedure = signedInProcedure.use(({ ctx: { principal }, next }) => {
  if (principal.kind !== 'agent') throw new Refusal('forbidden', "Only an agent may do this. Use an agent's token.");
  return next({ ctx: { agent: principal } });
});

const roleProcedure = (role: Role) =>
  signedInProcedure.use(({ ctx: { principal }, next }) => {
    if (principal.kind !== 'user' || !hasRole(principal.role, role))
      throw new Refusal('forbidden', `This needs a person with the ${role} role.`);
    return next({ ctx: { person: principal } });
  });

/** Each admits its role and those above it. */
export const auditorProcedure = roleProcedure('auditor');
export const operatorProcedure = roleProcedure('operator');
export const adminProcedure = roleProcedure('admin');
