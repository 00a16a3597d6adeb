import { isUtf8 } from 'node:buffer';
import path from 'node:path';

// A file name is bytes. In one that is not UTF-8, each high byte stands as a private-use character, so that the
// name is a well-formed string in plans and records and still leads back to the same file.
const ESCAPE_BASE = 0xef00;
const ESCAPED = /[\uef80-\uefff]/;
const MAX_LISTED = 20;

export function decodePath(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes) && !ESCAPED.test(text)) return text;
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : ESCAPE_BASE + byte)).join('');
}

export const encodePath = (name: string): Buffer =>
  ESCAPED.test(name)
    ? Buffer.concat(
        Array.from(name, (char) =>
          ESCAPED.test(char) ? Buffer.of(char.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(char),
        ),
      )
    : Buffer.from(name);

/** The fields of `-z` output. A last one without its NUL, as in output that was cut, is left out. */
export function splitNul(bytes: Buffer): string[] {
  const text = bytes.toString();
  if (isUtf8(bytes) && !ESCAPED.test(text)) return text.split('\0').slice(0, -1);
  const fields = bytes.toString('latin1').split('\0').slice(0, -1);
  return fields.map((field) => decodePath(Buffer.from(field, 'latin1')));
}

export const joinNul = (fields: string[]): Buffer => Buffer.concat(fields.map((field) => encodePath(`${field}\0`)));

/** What to hand to `fs` for a path in the working tree. */
export const diskPath = ({ top }: { top: string }, file: string): string | Buffer =>
  ESCAPED.test(file) ? Buffer.concat([Buffer.from(`${top}/`), encodePath(file)]) : `${top}/${file}`;

/** An agent's path as git knows it (`.` for the top level), or undefined if it leaves the tree or enters `.git`. */
export function repoPath({ top }: { top: string }, text: string): string | undefined {
  if (text.includes('\0')) return undefined;
  const relative = path.relative(top, path.resolve(top, text));
  const parts = relative.split(path.sep);
  return parts[0] === '..' || parts.some((part) => part.toLowerCase() === '.git') ? undefined : relative || '.';
}

/** `a/b/c` gives `a` and `a/b`. */
export function parentsOf(file: string): string[] {
  const parents = [];
  for (let end = file.indexOf('/'); end !== -1; end = file.indexOf('/', end + 1)) parents.push(file.slice(0, end));
  return parents;
}

export function listPaths(paths: string[]): string {
  const listed = paths.slice(0, MAX_LISTED).join(', ');
  return paths.length > MAX_LISTED ? `${listed} and ${paths.length - MAX_LISTED} more` : listed;
}
