import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;

/**
 * Visits each item, and lets other calls in every few milliseconds.
 * A synchronous file call costs a tenth of a trip through the thread pool, so long lists are worked this way.
 */
export async function paced<Item>(items: Iterable<Item>, visit: (item: Item) => unknown): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const item of items) {
    const outcome = visit(item);
    if (outcome instanceof Promise) await outcome;
    if (performance.now() < sliceEnd) continue;
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
}

export async function pacedFilter<Item>(items: Item[], keeps: (item: Item) => unknown): Promise<Item[]> {
  const kept: Item[] = [];
  await paced(items, (item) => keeps(item) && kept.push(item));
  return kept;
}
