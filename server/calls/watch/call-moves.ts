import { BRANCHES } from '../../git/ref-names';
import { targetOf } from '../present';
import type { CallRecord } from '../record';

/** Stands for a commit that the log does not give. Whatever is found in its place is accepted. */
export const UNKNOWN = '?';

/** Null where the branch does not exist. */
export interface Move {
  branch: string;
  from: string | null;
  to: string | null;
}

/** What a call does to the branches of its own repository. Until it has succeeded, where they end up is unknown. */
export function movesOf(record: CallRecord): Move[] {
  const { plan, status, tool } = record;
  const { branch: target, newCommit } = targetOf(record);
  const reached = (branch: string) => (branch === target && newCommit) || UNKNOWN;
  const moves = (plan?.effects ?? []).flatMap((effect): Move[] => {
    if (effect.kind !== 'ref' || effect.remote || !effect.ref.startsWith(BRANCHES)) return [];
    const branch = effect.ref.slice(BRANCHES.length);
    return [{ branch, from: effect.from, to: effect.change === 'delete' ? null : (effect.to ?? reached(branch)) }];
  });
  // A pull's plan cannot know whether anything will arrive.
  if (tool === 'git_pull' && target && moves.length === 0)
    moves.push({ branch: target, from: plan?.oldCommit ?? UNKNOWN, to: reached(target) });
  return status === 'succeeded' ? moves : moves.map((move) => ({ ...move, to: UNKNOWN }));
}
