import { splitNul } from './paths';
import type { Repository } from './repository';

export interface TrackedChange {
  path: string;
  /** Git's letters: `.` for unchanged, else M, A, D, T or U. */
  staged: string;
  unstaged: string;
  conflicted: boolean;
  /** For a conflict, the head and index fields both hold our side. */
  headMode: string;
  indexMode: string;
  worktreeMode: string;
  headId: string;
  indexId: string;
}

export interface Status {
  tracked: TrackedChange[];
  untracked: string[];
  /** These three are read only with `tracking`. The counts are absent when the upstream is gone. */
  upstream?: string;
  ahead?: number;
  behind?: number;
  truncated: boolean;
}

export interface StatusOptions {
  /** `normal` lists a wholly untracked folder as `folder/`. */
  untracked?: 'no' | 'normal' | 'all';
  tracking?: boolean;
  paths?: string[];
  /** Cuts git's output here. */
  maxBytes?: number;
}

/** Words before the path in each kind of record of `--porcelain=v2`. */
const WORDS: Record<string, number> = { 1: 8, u: 10 };

function parseTracked(record: string, count: number): TrackedChange {
  const words = record.split(' ');
  const conflicted = words[0] === 'u';
  const at = (ordinary: number, unmerged: number) => words[conflicted ? unmerged : ordinary] ?? '';
  return {
    path: words.slice(count).join(' '),
    staged: at(1, 1).charAt(0),
    unstaged: at(1, 1).charAt(1),
    conflicted,
    headMode: at(3, 4),
    indexMode: at(4, 4),
    worktreeMode: at(5, 6),
    headId: at(6, 8),
    indexId: at(7, 8),
  };
}

export async function readStatus(repo: Repository, options: StatusOptions = {}): Promise<Status> {
  const { untracked = 'all', tracking, paths = [], maxBytes } = options;
  const flags = [`--untracked-files=${untracked}`, '--no-renames', ...(tracking ? ['--branch', '--ahead-behind'] : [])];
  const { bytes, truncated } = await repo.git(['status', '--porcelain=v2', '-z', ...flags, '--', ...paths], {
    maxBytes,
    truncate: maxBytes !== undefined,
  });
  const status: Status = { tracked: [], untracked: [], truncated };
  for (const record of splitNul(bytes)) {
    const kind = record.charAt(0);
    const count = WORDS[kind];
    if (count) status.tracked.push(parseTracked(record, count));
    else if (kind === '?') status.untracked.push(record.slice(2));
    else {
      const [, header, first, second] = record.split(' ');
      if (header === 'branch.upstream') status.upstream = first;
      if (header === 'branch.ab') [status.ahead, status.behind] = [Number(first), Math.abs(Number(second))];
    }
  }
  return status;
}
