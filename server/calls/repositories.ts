import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { messageOf } from '../errors';
import type { RepositoryState } from '../tools/toolbox';
import type { Gate } from './gate';
import { lookAtRepositories } from './outside-moves';
import type { OutsideMove } from './watch/ledger';

const MAX_LISTED = 500;
const LOOKS_AT_ONCE = 4;
const PATIENCE_MS = 2000;

/** The most recently used first. Only this host's have their state. */
export async function listRepositories(gate: Gate) {
  const { queries } = gate.log;
  // With many repositories a round takes a while, and a list that is a little behind is better than none.
  await Promise.race([lookAtRepositories(gate), sleep(PATIENCE_MS, undefined, { ref: false })]);
  const known = await queries.repository.findMany({ orderBy: { lastCallAt: 'desc' }, take: MAX_LISTED });
  const trusted = await queries.trustedConfig.findMany();
  const watched = await queries.watchedGitDir.findMany({
    where: { gitDir: { in: known.map(({ gitDir }) => gitDir) }, recentMoves: { not: '[]' } },
  });

  // A key is trusted after a refusal, which may have been the repository's only call.
  const onlyTrusted = [...new Set(trusted.map(({ repo }) => repo))]
    .filter((repo) => !known.some(({ path }) => path === repo))
    .map((path) => ({ path, node: gate.node, gitDir: null, lastCallAt: null }));

  return pLimit(LOOKS_AT_ONCE).map([...known, ...onlyTrusted], async ({ path, node, gitDir, lastCallAt }) => {
    const { state, problem } = node === gate.node ? await look(gate, path) : {};
    const moves = watched.find((row) => row.node === node && row.gitDir === gitDir)?.recentMoves;
    return {
      path,
      node,
      branch: state?.branch ?? null,
      head: state?.head ?? null,
      operation: state?.operation ?? null,
      problem: problem ?? null,
      lastCallAt: lastCallAt?.toISOString() ?? null,
      trusted: trusted
        .filter(({ repo }) => repo === path)
        .map(({ id, key, value, trustedBy, createdAt }) => ({
          id,
          key,
          value,
          by: trustedBy,
          at: createdAt.toISOString(),
        })),
      outsideMoves: JSON.parse(moves ?? '[]') as OutsideMove[],
    };
  });
}

const look = ({ toolbox }: Gate, path: string): Promise<{ state?: RepositoryState; problem?: string }> =>
  toolbox.stateOf(path).then(
    (state) => ({ state }),
    (error) => ({ problem: messageOf(error) }),
  );
