import { z } from 'zod';
import { messageOf } from '../errors';
import { actionClassSchema } from '../tools/plan';
import { tools } from '../tools/registry';
import { globMatcher, withoutExclusionMark } from './globs';

const MAX_TIMEOUT_SECONDS = 30 * 24 * 3600;

const anyCase = <const Values extends string>(values: readonly Values[]) =>
  z.preprocess((value: Values) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(values));

/** A union would answer any fault with "Invalid input"; this keeps the item's own message and place. */
function oneOrMore<Item extends z.ZodType>(item: Item) {
  const several = z.array(item).min(1).max(100);
  const error = ({ input }: { input: unknown }) =>
    (Array.isArray(input) ? several : item).safeParse(input).error?.issues[0]?.message;
  return z.union([item, several], { error }).optional();
}

/** `mistake` spots a glob that is well formed but could never match. */
const glob = (mistake: (glob: string) => string | false) =>
  z
    .string('Expected text; put it in quotes')
    .trim()
    .min(1)
    .max(1000)
    .superRefine((text, context) => {
      try {
        globMatcher([text]);
        const problem = mistake(withoutExclusionMark(text));
        if (problem) context.addIssue(`"${text}" would never match: ${problem}`);
      } catch (error) {
        context.addIssue(`"${text}" is not a valid glob: ${messageOf(error)}`);
      }
    });

const fields = {
  effect: anyCase(['allow', 'ask', 'deny']),
  description: z.string().max(500).optional().describe('Why the rule exists; an agent that it denies is told this'),
  agent: oneOrMore(
    z
      .string()
      .trim()
      .regex(/^[\w.-]+$/, "Give an agent's name; leave the key out to match all"),
  ),
  tool: oneOrMore(anyCase(Object.keys(tools))),
  actionClass: oneOrMore(anyCase([...actionClassSchema.options, 'vcs.*'])),
  repo: oneOrMore(
    glob((text) => !/^(\/|\*\*|\{|\*$)/.test(text) && 'a repository is an absolute path, so start with / or **/'),
  ),
  branch: oneOrMore(glob((text) => text.startsWith('refs/heads/') && 'leave out refs/heads/')),
  remote: oneOrMore(
    glob(
      (text) =>
        /^[^/]*[:@]|^[^/*].*\.git$/.test(text) &&
        !text.startsWith('\\[') &&
        'write host/path, as in github.com/acme/app',
    ),
  ),
  timeoutSeconds: z.number().positive().max(MAX_TIMEOUT_SECONDS).optional(),
  approvals: z.number().int().min(1).max(10).optional(),
  notOwner: z.boolean().optional(),
  expiresAt: z.iso.datetime({ offset: true }).optional().describe('Makes an allow rule a grant'),
};

const ONLY_FOR = { timeoutSeconds: 'ask', approvals: 'ask', notOwner: 'ask', expiresAt: 'allow' } as const;

export const definitionSchema = z
  .strictObject(fields, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `Unknown key "${issue.keys[0]}". A rule has ${Object.keys(fields).join(', ')}`
        : undefined,
  })
  .superRefine((rule, context) => {
    for (const [key, effect] of Object.entries(ONLY_FOR)) {
      if (rule[key as keyof typeof ONLY_FOR] === undefined || rule.effect === effect) continue;
      context.addIssue({ code: 'custom', path: [key], message: `Only an ${effect} rule can have this` });
    }
  });
export type Definition = z.infer<typeof definitionSchema>;

export const ruleSchema = z.object({
  id: z.string(),
  ...fields,
  fromCall: z.string().optional().describe('The call that an operator made this grant from'),
  author: z.string(),
  createdAt: z.iso.datetime(),
});
export type Rule = z.infer<typeof ruleSchema>;

export const definitionOf = ({ id, fromCall, author, createdAt, ...definition }: Rule): Definition => definition;

export const hasLapsed = ({ expiresAt }: Definition, now: number): boolean =>
  expiresAt !== undefined && Date.parse(expiresAt) <= now;
