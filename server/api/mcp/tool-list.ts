import type { Tool as McpTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { tools } from '../../tools/registry';
import type { Tool } from '../../tools/tool';

type Listed = Omit<Tool, 'plan' | 'inspect'>;

export const INSTRUCTIONS = `Use these tools for git instead of the shell. Reads answer at once. \
Any other call may wait for a person, who sees exactly what it would do: give an \`intent\` that helps them decide. \
An answer with status "pending" is no failure: tell the user its url and call wait_for_call with its id until it ends. \
After "denied", follow the reason given and do not try to reach the same end another way.`;

export const callIdSchema = z.strictObject({ id: z.string().describe('The id in the pending answer') });

const repo = z.string().optional().describe('Path of the repository, if not the default one');
const intent = z.string().optional().describe('Why, for the person who decides');

/** Without what tells a model nothing, since the list is in its context for the whole session. */
function compactSchema(type: z.ZodType) {
  const { $schema, ...schema } = z.toJSONSchema(type, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.format) delete jsonSchema.pattern;
    },
  });
  return schema as McpTool['inputSchema'];
}

/** Clients check every structured answer against this, so it admits a pending call and an error too. */
const outputSchema = (result: z.ZodObject): McpTool['outputSchema'] => ({
  type: 'object',
  anyOf: [
    compactSchema(result),
    { properties: { status: { const: 'pending' } }, required: ['status', 'id', 'url'] },
    { required: ['error'] },
  ],
});

function describe([name, { description, actionClass, destructive = false, params, result }]: [
  string,
  Listed,
]): McpTool {
  const readOnlyHint = actionClass === 'vcs.read';
  return {
    name,
    description,
    inputSchema: compactSchema(params.safeExtend({ repo, intent })),
    outputSchema: outputSchema(result),
    annotations: { readOnlyHint, destructiveHint: destructive, openWorldHint: actionClass === 'vcs.remote' },
  };
}

export const toolList: McpTool[] = [
  ...Object.entries<Listed>(tools).map(describe),
  {
    name: 'wait_for_call',
    description:
      'Wait for a call that answered with status "pending". Answers as that tool would have, or with "pending" again: then call this again. It never starts anything.',
    inputSchema: compactSchema(callIdSchema),
    outputSchema: { type: 'object' },
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  },
  {
    name: 'cancel_call',
    description:
      'Withdraw a pending call that you no longer want. Fails with already-decided once it has started or ended: wait_for_call then gives its outcome.',
    inputSchema: compactSchema(callIdSchema),
    outputSchema: outputSchema(z.object({ id: z.string(), status: z.literal('cancelled') })),
    annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  },
];
