import type { GitConfig } from './config';
import type { Layout } from './guard/layout';
import type { Git } from './runner';

export interface ObjectInfo {
  id: string;
  type: 'commit' | 'tree' | 'blob' | 'tag';
  size: number;
}

/** A repository that has passed the guards, as one call sees it. */
export interface Repository extends Layout {
  /** What git runs with: the server user's settings, then the repository's checked ones. */
  config: GitConfig;
  /** The repository that this worktree is linked to has no working tree of its own. */
  mainIsBare: boolean;
  /** A partial clone, which fetches objects when it first needs them. */
  isPartial: boolean;
  emptyTree: string;
  /** Stands for "no object" in this repository's hash. */
  zeroId: string;
  git: Git;
  /** Answers names such as `<id>^{tree}` and `<id>:path` without starting a process. Refs are read in refs.ts. */
  lookUp(names: string[]): Promise<(ObjectInfo | undefined)[]>;
  /** `git config` on the real file, which `git` never sees. A key or section that is not there is no failure. */
  editConfig(args: string[]): Promise<void>;
}
