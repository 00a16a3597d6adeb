import { z } from 'zod';
import { invite, issuePasswordLink } from '../../auth/password-links';
import { changeRole, listPeople, personSchema, removePerson, setDisabled } from '../../auth/people';
import { ROLES } from '../../auth/roles';
import { labelSchema, listPersonalTokens, revokePersonalToken } from '../../auth/tokens';
import { emailSchema, issuePersonalToken, writeAs } from '../../auth/users';
import { Refusal } from '../../errors';
import type { Services } from '../services';
import { adminProcedure, auditorProcedure, router } from '../trpc';

const byEmail = z.strictObject({ email: emailSchema });
const withRole = byEmail.extend({ role: z.enum(ROLES) });
const linkSchema = z.object({ url: z.string().describe('Works once; hand it to the person') });
const tokenSchema = z.object({
  id: z.string(),
  label: z.string().nullable(),
  holder: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable(),
});
const newTokenSchema = z.strictObject({ label: labelSchema, days: z.number().positive().max(366) });

/** The secret goes in the fragment, which a browser sends to nobody. */
const linkTo = ({ publicUrl }: Services, secret: string) => ({ url: `${publicUrl}/invite#token=${secret}` });

export const peopleRouter = router({
  list: adminProcedure
    .meta({ rest: { method: 'GET', path: '/people', summary: 'List people' } })
    .output(z.object({ items: z.array(personSchema) }))
    .query(async ({ ctx }) => ({ items: await listPeople(ctx.services.log.queries) })),

  invite: adminProcedure
    .meta({ rest: { method: 'POST', path: '/people', summary: 'Invite a person; the answer holds their link' } })
    .input(withRole)
    .output(linkSchema)
    .mutation(async ({ ctx: { services, person }, input }) =>
      linkTo(services, await writeAs(services.log, person, (transaction, actor) => invite(transaction, actor, input))),
    ),

  newLink: adminProcedure
    .meta({ rest: { method: 'POST', path: '/people/{email}/link', summary: 'Make a link that sets a password' } })
    .input(byEmail)
    .output(linkSchema)
    .mutation(async ({ ctx: { services, person }, input: { email } }) =>
      linkTo(
        services,
        await writeAs(services.log, person, (transaction, actor) => issuePasswordLink(transaction, actor, email)),
      ),
    ),

  changeRole: adminProcedure
    .meta({ rest: { method: 'POST', path: '/people/{email}/role', summary: "Change a person's role" } })
    .input(withRole)
    .output(personSchema)
    .mutation(({ ctx: { services, person }, input: { email, role } }) =>
      writeAs(services.log, person, (transaction, actor) => changeRole(transaction, actor, email, role)),
    ),

  disable: adminProcedure
    .meta({ rest: { method: 'POST', path: '/people/{email}/disable', summary: "End a person's access" } })
    .input(byEmail)
    .output(personSchema)
    .mutation(({ ctx: { services, person }, input: { email } }) =>
      writeAs(services.log, person, (transaction, actor) => setDisabled(transaction, actor, email, true)),
    ),

  enable: adminProcedure
    .meta({ rest: { method: 'POST', path: '/people/{email}/enable', summary: 'Let a disabled person sign in again' } })
    .input(byEmail)
    .output(personSchema)
    .mutation(({ ctx: { services, person }, input: { email } }) =>
      writeAs(services.log, person, (transaction, actor) => setDisabled(transaction, actor, email, false)),
    ),

  remove: adminProcedure
    .meta({ rest: { method: 'DELETE', path: '/people/{email}', summary: 'Remove a person; the log keeps their past' } })
    .input(byEmail)
    .mutation(({ ctx: { services, person }, input: { email } }) =>
      writeAs(services.log, person, (transaction, actor) => removePerson(transaction, actor, email)),
    ),

  tokens: auditorProcedure
    .meta({ rest: { method: 'GET', path: '/tokens', summary: "List your personal tokens; an admin sees everybody's" } })
    .output(z.object({ items: z.array(tokenSchema) }))
    .query(async ({ ctx }) => ({ items: await listPersonalTokens(ctx.services.log.queries, ctx.person) })),

  createToken: auditorProcedure.input(newTokenSchema).mutation(async ({ ctx: { services, person }, input }) => {
    // A token that could make another would outlive both its expiry and its revocation.
    if (person.via === 'token') throw new Refusal('forbidden', 'A token cannot make tokens. Sign in to the console.');
    const token = await writeAs(services.log, person, (transaction, actor) =>
      issuePersonalToken(transaction, actor, { email: person.email, ...input }),
    );
    return { token };
  }),

  revokeToken: auditorProcedure
    .meta({ rest: { method: 'DELETE', path: '/tokens/{id}', summary: 'Revoke a personal token' } })
    .input(z.strictObject({ id: z.uuid() }))
    .mutation(({ ctx: { services, person }, input }) =>
      writeAs(services.log, person, (transaction) => revokePersonalToken(transaction, person, input.id)),
    ),
});
