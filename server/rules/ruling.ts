import { z } from 'zod';

/** How the rules answered a plan. */
export const rulingSchema = z.object({
  effect: z.enum(['allow', 'ask', 'deny']),
  approvals: z.number().describe('How many different people must approve'),
  notOwner: z.boolean().describe("The agent's owner may not approve"),
  timeoutSeconds: z.number().optional(),
  rule: z
    .looseObject({ id: z.string(), author: z.string(), description: z.string().optional() })
    .nullable()
    .describe('The deciding rule as it stood; null for the default'),
});
export type Ruling = z.infer<typeof rulingSchema>;

export const ONE_PERSON: Ruling = { effect: 'ask', approvals: 1, notOwner: false, rule: null };

export const isStrict = ({
  effect,
  approvals = 1,
  notOwner,
}: {
  effect: string;
  approvals?: number;
  notOwner?: boolean;
}): boolean => effect === 'ask' && (approvals > 1 || notOwner === true);
