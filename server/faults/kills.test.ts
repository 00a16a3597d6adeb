import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { signingKeyFile } from '../audit/signing-key';
import { startCluster } from '../db/testing/cluster';
import { onPostgres } from '../db/testing/databases';
import { createProduct } from '../testing/product';
import { chooser, type LoadedHost, startLoad } from './testing/load';
import { crash } from './testing/processes';
import { sitesOf } from './testing/sites';

const KILLS = Number(process.env.FAULT_KILLS ?? 6);
const SEED = process.env.FAULT_SEED ?? '1';
const KILLS_PER_DATABASE_CRASH = 20;

const title = `${KILLS} kills under load on ${onPostgres ? 'three hosts and their database' : 'one host'} (seed ${SEED})`;

test(`${title} lose nothing and run nothing twice`, { timeout: 300_000 + KILLS * 30_000 }, async () => {
  // Its own, since it is crashed.
  const cluster = onPostgres ? await startCluster({ fsync: true }) : undefined;
  onTestFinished(() => cluster?.remove());
  const hosts: LoadedHost[] = [];
  for (const name of cluster ? ['a', 'b', 'c'] : ['a']) {
    const key = hosts[0] && signingKeyFile(hosts[0].product.box);
    const product = createProduct({
      DATABASE_URL: cluster?.url,
      COUNTERSIGN_NODE_NAME: name,
      COUNTERSIGN_SIGNING_KEY: key,
    });
    onTestFinished(() => product.remove());
    hosts.push({ product, sites: sitesOf(product) });
    await product.start();
  }
  const load = await startLoad(hosts, SEED, cluster ? 2 : 4);
  const random = chooser(SEED);
  const counts = { kills: 0, killsMidCall: 0, databaseCrashes: 0 };

  // Left to chance, few would fall between the start of git and the record of its outcome.
  async function someMoment(host: LoadedHost) {
    const ended = load.callsEnded();
    while (load.callsEnded() === ended && load.isGoing()) await sleep(10);
    await sleep(random.below(300));
    if (random.below(3) > 0) for (let tries = 0; tries < 1000 && !load.isMidCall(host); tries++) await sleep(3);
    await sleep(random.below(15));
  }

  for (; counts.kills < KILLS && load.isGoing(); counts.kills++) {
    if (counts.kills % 20 === 19) console.info(counts, load.callsEnded(), 'calls', load.problems);
    const host = random.among(hosts);
    if (cluster && counts.kills % KILLS_PER_DATABASE_CRASH === 2) {
      await someMoment(host);
      await cluster.crash();
      await cluster.start();
      counts.databaseCrashes++;
    }
    await someMoment(host);
    if (load.isMidCall(host)) counts.killsMidCall++;
    await crash(host.product, random.among([0, 0, 1, Infinity]));
    await host.product.start();
  }

  const { problems, statuses, gitSteps } = await load.finish();
  console.info(title, { ...counts, calls: load.callsEnded(), ...statuses, gitSteps });
  expect(problems).toEqual({ lost: [], runTwice: [], untrue: [] });
  expect(counts.killsMidCall).toBeGreaterThan(0);
  expect(statuses.succeeded).toBeGreaterThan(0);
  for (const { product } of hosts) console.info(await product.cli('audit', 'verify'));
});
