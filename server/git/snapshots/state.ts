import { isDeepStrictEqual } from 'node:util';
import type { Limits } from '../../limits';
import type { IndexEntry } from '../staging/index-file';
import type { ScratchContext } from '../staging/scratch';
import type { StashEntry } from '../stash';

/** All that a write may touch. Naming too much is harmless: an undo touches only what really changed. */
export interface Footprint {
  /** Full names. HEAD is always recorded. */
  refs?: string[];
  /** Paths whose index entries may change. */
  index?: string[];
  /** Paths that may be written or removed. Their parents, and what lies in those that are folders, are added. */
  files?: string[];
  stash?: boolean;
  mergeState?: boolean;
  /** The short name of a branch whose `branch.<name>.*` settings may change. */
  branchConfig?: string;
  /** Commits that may lose their last ref: tips, and with `^` those whose history stays. */
  stranded?: string[];
}

export interface UndoContext extends ScratchContext {
  callId: string;
  dataDir: string;
  limits: Limits;
}

export type FileState =
  | { kind: 'file'; mode: number; size: number; hash: string }
  | { kind: 'link'; targetBase64: string }
  | { kind: 'folder'; mode: number }
  | null;

interface Values {
  refs: string | null;
  index: IndexEntry[];
  files: FileState;
  stash: StashEntry[];
  /** File name to content, in base64. */
  mergeState: string | null;
  branchConfig: [key: string, value: string][];
}

export type Part = keyof Values;
export const PARTS = ['refs', 'index', 'files', 'stash', 'mergeState', 'branchConfig'] as const satisfies Part[];

export interface HeadState {
  /** Null when detached. */
  ref: string | null;
  commit: string | null;
  /** A merge, rebase or the like that is under way. */
  operation: string | null;
}

/** What some named things held at one moment. */
export type State = { head: HeadState } & { [P in Part]: Map<string, Values[P]> };

/** Which things, by their keys in a `State`. */
export type Scope = Record<Part, string[]>;

const mapParts = <Value>(valueFor: (part: Part) => Value): Record<Part, Value> =>
  Object.fromEntries(PARTS.map((part) => [part, valueFor(part)])) as Record<Part, Value>;

export const scopeOf = (state: State): Scope => mapParts((part) => [...state[part].keys()]);

/** The things that `b` holds differently from `a`. */
export const differences = (a: State, b: State): Scope =>
  mapParts((part) => [...b[part].keys()].filter((key) => !isDeepStrictEqual(a[part].get(key), b[part].get(key))));

export const isEmpty = (scope: Scope): boolean => PARTS.every((part) => !scope[part].length);

/** Whether HEAD itself differs, as opposed to the branch that it names. */
export const headSwitched = (a: HeadState, b: HeadState): boolean =>
  a.ref !== b.ref || (!a.ref && a.commit !== b.commit);

/** Not a folder, and not absent. */
export const hasContent = (file: FileState | undefined): boolean => Boolean(file && file.kind !== 'folder');

export const toPlain = (state: State): object => ({ head: state.head, ...mapParts((part) => [...state[part]]) });

export const fromPlain = (plain: Record<Part, [string, never][]> & { head: HeadState }): State => ({
  head: plain.head,
  ...mapParts((part) => new Map(plain[part])),
});
