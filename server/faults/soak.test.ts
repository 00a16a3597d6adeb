import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createProduct } from '../testing/product';
import { startLoad } from './testing/load';
import { descendantsOf, usageOf } from './testing/processes';
import { sitesOf } from './testing/sites';

const SECONDS = Number(process.env.SOAK_SECONDS ?? 0);
const SAMPLES = 100;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

test.runIf(SECONDS > 0)(
  'memory and descriptors stay flat under mixed load',
  { timeout: (SECONDS + 600) * 1000 },
  async () => {
    const product = createProduct();
    onTestFinished(() => product.remove());
    const sites = sitesOf(product);
    await product.start();
    const [helper] = descendantsOf(product.pid(), 1);
    const load = await startLoad([{ product, sites }], 'soak', 4);
    const samples = [];
    while (samples.length < SAMPLES && load.isGoing()) {
      await sleep((SECONDS * 1000) / SAMPLES);
      const [server, git] = [usageOf(product.pid()), usageOf(helper)];
      samples.push({ ...server, helperMib: git.mib, helperDescriptors: git.descriptors, calls: load.callsEnded() });
    }
    const { problems, statuses } = await load.finish();

    const fifths = [0, 1, 2, 3, 4].map((fifth) => {
      const part = samples.slice((fifth * SAMPLES) / 5, ((fifth + 1) * SAMPLES) / 5);
      return Object.fromEntries(Object.keys(part[0]).map((name) => [name, median(part.map((sample) => sample[name]))]));
    });
    console.table(fifths);
    console.info(statuses);
    expect(problems).toEqual({ lost: [], runTwice: [], untrue: [] });
    // The first part of the run fills the caches.
    for (const name of ['mib', 'descriptors', 'helperMib', 'helperDescriptors'])
      expect.soft(fifths[4][name], name).toBeLessThan(fifths[2][name] * 1.1 + 10);
    await product.cli('audit', 'verify');
  },
);
