import { z } from 'zod';
import type { AuditLog } from '../audit/log';
import type { ActionClass, Plan } from '../tools/plan';

/** How the rules answered a plan. */
export const rulingSchema = z.object({
  effect: z.enum(['allow', 'ask', 'deny']),
  approvals: z.number().describe('How many different people must approve'),
  notOwner: z.boolean().describe("The agent's owner may not approve"),
  timeoutSeconds: z.number().optional(),
  rule: z
    .looseObject({ id: z.string(), author: z.string() })
    .nullable()
    .describe('The deciding rule as it stood; null for the default'),
});
export type Ruling = z.infer<typeof rulingSchema>;

export const isStrict = (ruling: Ruling): boolean =>
  ruling.effect === 'ask' && (ruling.approvals > 1 || ruling.notOwner);

/** What rules are matched against. */
export interface Subject {
  agent: string;
  tool: string;
  actionClass: ActionClass;
  repo: string;
  plan: Plan;
}

/** The rules and pause switches in force, as fresh as the log's last `catchUp`. */
export interface Policy {
  decide(subject: Subject): Promise<Ruling>;
  /** While it holds, the agent's approved calls wait. Any `pause.` event makes them look again. */
  isPaused(agent: string): Promise<boolean>;
}

export function openPolicy(_log: AuditLog): Policy {
  return {
    decide: async ({ actionClass }) => ({
      effect: actionClass === 'vcs.read' ? 'allow' : 'ask',
      approvals: 1,
      notOwner: false,
      rule: null,
    }),
    isPaused: async () => false,
  };
}
