import { isDeepStrictEqual } from 'node:util';
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { JsonObject } from '../../json';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function valueAt(text: string, place: JSONPath): unknown {
  const errors: ParseError[] = [];
  const settings = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors;
  if (fault) {
    const line = text.slice(0, fault.offset).split('\n').length;
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(fault.error)})`);
  }
  return place.reduce((parent, key, depth) => {
    const fits = typeof key === 'number' ? Array.isArray(parent) : isObject(parent);
    if (parent === undefined || fits) return parent?.[key];
    throw new Error(`${place.slice(0, depth).join('.') || 'the top level'} is not of the type that the client expects`);
  }, settings);
}

/** Touches only that value: layout and comments elsewhere stay. */
export function withValue(text: string, place: JSONPath, value: unknown): string {
  if (isDeepStrictEqual(valueAt(text, place), value)) return text;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: '\n' };
  const base = text.trim() ? text : '{}\n';
  const edited = applyEdits(base, modify(base, place, value, { formattingOptions }));
  if (!isDeepStrictEqual(valueAt(edited, place), value)) throw new Error(`${place[0]} is defined twice`);
  return edited;
}
