import { readRef, refuseSymbolicRef } from './refs';
import type { Repository } from './repository';

export const STASH_REF = 'refs/stash';

export interface StashEntry {
  commit: string;
  message: string;
  /** Git's raw form: seconds and zone. */
  date: string;
}

/** Newest first. */
export async function listStash(repo: Repository): Promise<StashEntry[]> {
  refuseSymbolicRef(repo, STASH_REF);
  if (!(await readRef(repo, STASH_REF))) return [];
  const format = ['--date=raw', '--format=%H %gd %gs', '--no-show-signature'];
  const { stdout } = await repo.git(['log', '--walk-reflogs', ...format, STASH_REF, '--']);
  return [...stdout.matchAll(/^(\w+) \S+@\{(.*?)\} ([^\n]*)/gm)].map(([, commit = '', date = '', message = '']) => ({
    commit,
    date,
    message,
  }));
}

export async function pushStashEntry(repo: Repository, entry: Omit<StashEntry, 'date'> & { date?: string }) {
  const env: Record<string, string> = entry.date ? { GIT_COMMITTER_DATE: `@${entry.date}` } : {};
  refuseSymbolicRef(repo, STASH_REF);
  await repo.git(['update-ref', '--create-reflog', '-m', entry.message || 'stash', STASH_REF, entry.commit], { env });
}

/** Drops the newest entry, unless that is no longer `commit`. */
export async function dropStashEntry(repo: Repository, commit: string): Promise<void> {
  refuseSymbolicRef(repo, STASH_REF);
  if ((await readRef(repo, STASH_REF)) === commit) await repo.git(['stash', 'drop', '--quiet']);
}
