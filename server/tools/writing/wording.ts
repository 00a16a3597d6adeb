import { count } from '../../count';
import { shortId, shortName } from '../../git/ref-names';
import type { Head } from '../../git/refs';
import { commandLine } from '../command-line';
import type { Effect, Warning } from '../plan';

const MAX_COMMAND_WORDS = 50;

/** One file by its name, more by their number. */
export const nameOrCount = (paths: string[]): string =>
  paths.length === 1 ? String(paths[0]) : count(paths.length, 'file');

export const headName = (head: Head): string => head.branch ?? 'the detached HEAD';

/** Leaves out the options that do not apply, and the end of a long list of paths. */
export function commandOf(...words: (string | string[] | false | undefined)[]): string {
  const given = words.flat().filter((word) => typeof word === 'string');
  return commandLine(...given.slice(0, MAX_COMMAND_WORDS), ...(given.length > MAX_COMMAND_WORDS ? ['...'] : []));
}

/** `to` is undefined for a commit that the call has yet to make. */
export function refEffects(ref: string, from: string | null, to: string | null | undefined): Effect[] {
  if (from === to) return [];
  const name = shortName(ref);
  const target = to ? shortId(to) : 'a new commit';
  const effect = { kind: 'ref', ref, from, to: to ?? null } as const;
  if (!from) return [{ ...effect, change: 'create', message: `Creates ${name} at ${target}` }];
  if (to === null) return [{ ...effect, change: 'delete', message: `Deletes ${name}, which is at ${shortId(from)}` }];
  return [{ ...effect, change: 'move', message: `Moves ${name} from ${shortId(from)} to ${target}` }];
}

export function fileEffects(area: 'index' | 'worktree', amount: number): Effect[] {
  const message = `Changes ${count(amount, 'file')} in the ${area === 'index' ? 'index' : 'working tree'}`;
  return amount ? [{ kind: 'files', area, count: amount, message }] : [];
}

export const otherEffects = (message: string | false | null | undefined): Effect[] =>
  message ? [{ kind: 'other', message }] : [];

export const notes = (code: string, message: string | false | null | undefined): Warning[] =>
  message ? [{ level: 'note', code, message }] : [];
