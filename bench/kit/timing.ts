export interface Summary {
  median: number;
  p99: number;
}

export function summarize(samples: number[]): Summary {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
  return { median: at(0.5), p99: at(0.99) };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Does its own untimed preparation, and answers with the milliseconds that count. */
export type Contender = (round: number) => Promise<number>;

/** Runs each contender once a round, in rotating order, so that all meet the same machine. */
export async function interleave<Name extends string>(
  contenders: Record<Name, Contender>,
  rounds: number,
  warmUp = Math.ceil(rounds / 5),
): Promise<Record<Name, Summary>> {
  const entries = Object.entries<Contender>(contenders).map(([name, run]) => ({ name, run, samples: [] as number[] }));
  for (let round = 0; round < warmUp + rounds; round++) {
    const first = round % entries.length;
    for (const { run, samples } of [...entries.slice(first), ...entries.slice(0, first)]) {
      const milliseconds = await run(round);
      if (round >= warmUp) samples.push(milliseconds);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, summarize(samples)])) as Record<Name, Summary>;
}
