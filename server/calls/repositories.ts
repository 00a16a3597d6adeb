import { messageOf } from '../errors';
import type { Gate } from './gate';

export async function listRepositories({ log, toolbox, node }: Gate) {
  const known = await log.queries.call.groupBy({
    by: ['repo', 'node'],
    where: { status: 'succeeded' },
    _max: { createdAt: true },
  });
  const trusted = await log.queries.trustedConfig.findMany();
  const items = known.map(async (row) => {
    const path = row.repo ?? '';
    const look =
      row.node === node
        ? await toolbox.stateOf(path).then(
            (state) => ({ state }),
            (error) => ({ problem: messageOf(error) }),
          )
        : {};
    const { state, problem } = look as { state?: Awaited<ReturnType<Gate['toolbox']['stateOf']>>; problem?: string };
    return {
      path,
      node: row.node,
      branch: state?.branch ?? null,
      head: state?.head ?? null,
      operation: state?.operation ?? null,
      problem: problem ?? null,
      lastCallAt: row._max.createdAt?.toISOString() ?? null,
      trusted: trusted
        .filter(({ repo }) => repo === path)
        .map(({ id, key, value, trustedBy, createdAt }) => ({
          id,
          key,
          value,
          by: trustedBy,
          at: createdAt.toISOString(),
        })),
      outsideMoves: [] as { branch: string; from: string | null; to: string | null; at: string }[],
    };
  });
  return Promise.all(items);
}
