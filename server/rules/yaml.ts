import { type Document, isMap, isNode, LineCounter, parseDocument, stringify, visit } from 'yaml';
import { z } from 'zod';
import { Refusal } from '../errors';
import { type Definition, definitionSchema } from './rule';

const MAX_FAULTS = 10;
const NEEDS_QUOTES = 'Put a value that starts with * or ! in quotes';

const fileSchema = z.strictObject(
  { rules: z.array(definitionSchema, 'Expected a list of rules; "rules: []" removes them all') },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? undefined : 'Expected "rules:" and a list; "rules: []" removes them all',
  },
);

export const toYaml = (rules: Definition[]): string => stringify({ rules });

/** Refuses the whole text, naming the line and column of each fault. */
export function fromYaml(text: string): Definition[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const refusal = (faults: { offset: number; message: string }[]) => {
    const lines = faults.slice(0, MAX_FAULTS).map(({ offset, message }) => {
      const { line, col } = lineCounter.linePos(offset);
      return `line ${line}, column ${col}: ${message}`;
    });
    return new Refusal('invalid-params', lines.join('\n'));
  };

  const faults = [...document.errors, ...document.warnings].map(({ pos: [offset], code, message }) => ({
    offset,
    message: /ALIAS|TAG/.test(code) ? NEEDS_QUOTES : message,
  }));
  visit(document, {
    Alias: (_key, alias) =>
      void (alias.resolve(document) || faults.push({ offset: alias.range?.[0] ?? 0, message: NEEDS_QUOTES })),
  });
  if (faults.length > 0) throw refusal(faults);

  const content = document.toJS();
  const isBareList = Array.isArray(content);
  const parsed = fileSchema.safeParse(isBareList ? { rules: content } : content);
  if (parsed.success) return parsed.data.rules;
  throw refusal(
    parsed.error.issues.map((issue) => {
      const path = issue.path.slice(isBareList ? 1 : 0);
      const key = typeof path.at(-1) === 'string' ? `${String(path.at(-1))}: ` : '';
      return {
        offset: offsetOf(document, path, issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined),
        message: key + issue.message,
      };
    }),
  );
}

/** Where the value at `path`, or its key `key`, starts; a missing value is put down to its parent. */
function offsetOf(document: Document, path: PropertyKey[], key?: string): number {
  const value = document.getIn(path, true);
  const node = key && isMap(value) ? value.items.find((pair) => String(pair.key) === key)?.key : value;
  if (isNode(node) && node.range) return node.range[0];
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}
