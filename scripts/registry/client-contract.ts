import { execFileSync } from 'node:child_process';
import type { z } from 'zod';
import { callSchema } from '../../server/calls/call';
import { packagePath } from '../../server/package-root';
import { planSchema } from '../../server/tools/plan';
import { tools } from '../../server/tools/registry';
import { docComment, type Field, schemaOf, typeText } from './type-text';

const member = ({ name, schema, required }: Field): string =>
  `\n${docComment(schema.description)}${name}${required ? '' : '?'}: ${typeText(schema, member)}`;

const declared = (type: z.ZodType, io: 'input' | 'output') => typeText(schemaOf(type, io), member);

/** The source of client/contract.ts: plain types, so that the client needs neither zod nor the server. */
export function clientContract(): string {
  const entries = Object.entries(tools);
  const codes = new Set(entries.flatMap(([, { errors }]) => Object.keys(errors)));
  const toolTypes = entries.map(
    ([name, { description, params, result }]) =>
      `${docComment(description)}${name}: {\nparams: ${declared(params, 'input')}; result: ${declared(result, 'output')} };`,
  );
  const classes = entries.map(([name, { actionClass }]) => `${name}: '${actionClass}',`);
  const plan = declared(planSchema, 'output');
  const source = [
    '// Generated from the tool registry by `npm run generate`. Do not edit.',
    `export interface Tools {\n${toolTypes.join('\n')}\n}`,
    `export const ACTION_CLASSES = {\n${classes.join('\n')}\n} as const;`,
    `export type ToolErrorCode = ${[...codes].map((code) => `'${code}'`).join(' | ') || 'never'};`,
    `export type Plan = ${plan};`,
    `export type Call = ${declared(callSchema, 'output').replaceAll(plan, 'Plan')};`,
  ].join('\n\n');
  return execFileSync(packagePath('node_modules/.bin/biome'), ['format', '--stdin-file-path=client/contract.ts'], {
    input: source,
    encoding: 'utf8',
  });
}
