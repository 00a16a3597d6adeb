import { z } from 'zod';
import { Refusal } from '../errors';
import type { JsonObject } from '../json';

export const describeIssues = (error: z.ZodError): string =>
  error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ');

/** Models send `null` or `""` for an optional parameter that they mean to leave out. */
function withoutBlanks(schema: z.ZodObject, values: JsonObject): JsonObject {
  const isBlank = ([name, value]: [string, unknown]) =>
    (value === null || value === '') && schema.shape[name] instanceof z.ZodOptional;
  return Object.fromEntries(Object.entries(values).filter((entry) => !isBlank(entry)));
}

export function parseParams(toolName: string, schema: z.ZodObject, values: JsonObject): JsonObject {
  const parsed = schema.safeParse(withoutBlanks(schema, values));
  if (parsed.success) return parsed.data;
  const accepted = Object.keys(schema.shape).join(', ') || 'no parameters';
  throw new Refusal('invalid-params', `${describeIssues(parsed.error)}. ${toolName} takes ${accepted}.`);
}
