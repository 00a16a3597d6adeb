import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import type { JsonObject } from '../../json';
import { isObject } from './json-settings';

function settingsOf(text: string): JsonObject {
  try {
    // Cloned into ordinary objects, which compare equal to ours.
    return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    // Its message quotes the lines around the fault, which may hold a key.
    throw error instanceof TomlError ? new Error(`line ${error.line} is not valid TOML`) : error;
  }
}

/** Sets the table `[group.name]`. TOML libraries drop comments, so the text is edited by line and then read back. */
export function withTable(text: string, [group, name]: [string, string], update: (old: unknown) => JsonObject): string {
  const settings = settingsOf(text);
  const siblings = settings[group] ?? {};
  if (!isObject(siblings)) throw new Error(`${group} is not a table`);
  const table = update(siblings[name]);
  if (isDeepStrictEqual(siblings[name], table)) return text;

  const ownHeader = new RegExp(`^\\s*\\[\\s*["']?${group}["']?\\s*\\.\\s*["']?${name}["']?\\s*[.\\]]`);
  let isOwn = false;
  const kept = text.split('\n').filter((line) => {
    if (/^\s*\[/.test(line)) isOwn = ownHeader.test(line);
    return !isOwn || /^\s*(#|$)/.test(line);
  });
  const before = kept.join('\n').trimEnd();
  const edited = `${before && `${before}\n\n`}${stringify({ [group]: { [name]: table } }).trimEnd()}\n`;
  if (!reads(edited, { ...settings, [group]: { ...siblings, [name]: table } }))
    throw new Error(`${group} is written in a form to which [${group}.${name}] cannot be added`);
  return edited;
}

function reads(text: string, expected: JsonObject): boolean {
  try {
    return isDeepStrictEqual(settingsOf(text), expected);
  } catch {
    return false;
  }
}
