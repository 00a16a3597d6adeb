import { z } from 'zod';
import { rulingSchema } from '../rules/ruling';
import { actionClassSchema, planSchema } from '../tools/plan';
import { STATUSES } from './status';

const jsonObject = z.record(z.string(), z.unknown());

const decisionSchema = z.object({
  verdict: z.enum(['approve', 'deny']),
  by: z.string().describe("A person's email, or rule:ID"),
  at: z.iso.datetime(),
  via: z.string().describe('How the person signed in (password, oidc, token), or rule'),
  digest: z.string().describe('The plan that was decided'),
  void: z
    .boolean()
    .optional()
    .describe('An approval that no longer counts: the plan, the rules or the approver changed'),
  comment: z.string().optional(),
});
export type Decision = z.infer<typeof decisionSchema>;

export const callErrorSchema = z.looseObject({ code: z.string(), message: z.string() });
export type CallError = z.infer<typeof callErrorSchema>;

/** A call as every interface shows it. */
export const callSchema = z.object({
  id: z.string(),
  tool: z.string(),
  params: jsonObject,
  repo: z.string().nullable(),
  agent: z.string().describe("The agent's name; for an undo, the operator's email"),
  intent: z.string().nullable().describe("The agent's own reason: untrusted text"),
  hooksRun: z.array(z.string()).describe('Hooks that the agent says it ran itself'),
  actionClass: actionClassSchema,
  risk: z.enum(['low', 'medium', 'high']),
  status: z.enum(STATUSES),
  url: z.string(),
  plan: planSchema.nullable(),
  previousPlan: planSchema.nullable().describe('The plan that was approved before the facts changed'),
  ruling: rulingSchema.nullable(),
  decisions: z.array(decisionSchema),
  result: jsonObject.nullable(),
  error: callErrorSchema.nullable(),
  branch: z.string().nullable(),
  remote: z.string().nullable(),
  oldCommit: z.string().nullable(),
  newCommit: z.string().nullable(),
  undoOf: z.string().nullable(),
  node: z.string().describe('The host that holds the files and runs the call'),
  version: z.number().describe('Rises with every change of the call'),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable(),
  decidedAt: z.iso.datetime().nullable(),
  finishedAt: z.iso.datetime().nullable(),
});
export type Call = z.infer<typeof callSchema>;
