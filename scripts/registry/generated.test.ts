import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { packagePath } from '../../server/package-root';
import { clientContract } from './client-contract';
import { toolsReference } from './tools-reference';
import { schemaOf, typeText } from './type-text';

test.each([
  ['docs/tools.md', toolsReference],
  ['client/contract.ts', clientContract],
])('%s is what the registry gives', (file, generate) => {
  expect(readFileSync(packagePath(file), 'utf8'), 'Run `npm run generate`').toBe(generate());
});

test.each([
  [z.int().nullable(), 'number | null'],
  [z.array(z.enum(['a', 'b'])), '("a" | "b")[]'],
  [z.array(z.union([z.object({ a: z.string() }), z.object({ b: z.string() })])), '({ a } | { b })[]'],
  [z.record(z.string(), z.boolean()), 'Record<string, boolean>'],
  [z.looseObject({ code: z.string() }), '{ code; [key: string]: unknown }'],
  [z.strictObject({}), 'Record<string, never>'],
])('a schema is worded as its TypeScript type (%#)', (type, text) => {
  expect(typeText(schemaOf(type, 'output'), ({ name }) => name)).toBe(text);
});
