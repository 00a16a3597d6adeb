import type { Repository } from './repository';

export interface Holders {
  /** A branch that is about to move or go, and so keeps nothing. */
  without?: string;
  /** Commits that will be held afterwards, besides those that refs hold now. */
  keptBy?: string[];
}

/** The commits up to `tip` that no branch, tag or remote-tracking branch would reach any more, newest first. */
export async function strandedCommits(repo: Repository, tip: string, holders: Holders = {}): Promise<string[]> {
  const { without, keptBy = [] } = holders;
  if (keptBy.includes(tip)) return [];
  // A ref name holds no glob character, so as a pattern it matches only itself.
  const excluded = without ? [`--exclude=${without}`] : [];
  const kept = ['heads', 'tags', 'remotes'].flatMap((kind) => [...excluded, `--glob=refs/${kind}/*`]);
  const { stdout } = await repo.git(['rev-list', tip, '--not', ...keptBy, ...kept, '--']);
  return stdout.split('\n').slice(0, -1);
}
