import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isFinal } from '../../calls/status';
import { type Api, apiFor } from '../../testing/api';
import type { Product } from '../../testing/product';
import { READS, type Scenario, WRITES } from './scenarios';
import { type Rehearsal, repeatedActions, type Site, type Sites, untruth } from './sites';

const SCENARIOS = [...WRITES, ...READS];
const GIVE_UP_MS = 180_000;

export interface LoadedHost {
  product: Product;
  sites: Sites;
}

/** The same seed makes the same choices; where a kill lands among them still depends on the machine. */
export function chooser(seed: string) {
  let drawn = 0;
  const below = (limit: number) => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % limit;
  return { below, among: <Item>(items: Item[]) => items[below(items.length)] };
}

/** Sends the request until a server answers it, as a client that lives through outages does. */
async function insist(send: () => ReturnType<Api['request']>) {
  for (const start = Date.now(); Date.now() - start < GIVE_UP_MS; await sleep(100)) {
    const reply = await send().catch(() => undefined);
    if (reply && reply.status !== 503) return reply;
  }
  throw new Error('No server answered');
}

/** Agents that use every tool, and operators who decide on any host. It keeps what was promised to them. */
export async function startLoad(hosts: LoadedHost[], seed: string, workersPerHost: number) {
  const [{ product: first, sites }] = hosts;
  const [admin, asking, allowed] = await Promise.all([
    first.addPerson('admin'),
    first.addAgent('asking'),
    first.addAgent('allowed'),
  ]);
  await admin.ok('POST', '/rules', { effect: 'allow', agent: 'allowed' });
  const rehearsals = new Map<Scenario, Rehearsal>();
  await Promise.all(
    SCENARIOS.map(async (scenario) => rehearsals.set(scenario, await sites.rehearse(scenario, asking, admin))),
  );

  const problems = { lost: [] as string[], runTwice: [] as string[], untrue: [] as string[] };
  const underWay = new Set<Site>();
  const ended: { site: Site; id: string; status: string }[] = [];
  let going = true;

  async function oneCall(host: LoadedHost, random: ReturnType<typeof chooser>) {
    const site = await host.sites.create(random.among(SCENARIOS));
    const name = `${site.name} (${site.scenario.name})`;
    const agent = apiFor(host.product.url(), random.among([asking, allowed]).token);
    const verdict = random.among(['deny', 'cancel', ...Array(10).fill('approve')]);
    const deciders = [random.among(hosts), random.among(hosts)].map(({ product }) =>
      verdict === 'cancel' ? agent : apiFor(product.url(), admin.token),
    );
    underWay.add(site);
    let reply = await insist(() => agent.request('POST', '/calls', site.request, { 'idempotency-key': site.name }));
    if (reply.status !== 200) throw new Error(`${name} was refused: ${reply.text}`);
    const { id, status: acknowledged, plan } = reply.body;
    let possible = ['succeeded', 'interrupted'];
    if (acknowledged === 'pending') {
      const body = verdict === 'approve' ? { digest: plan.digest } : {};
      await Promise.all(
        deciders.map((decider) => insist(() => decider.request('POST', `/calls/${id}/${verdict}`, body))),
      );
      possible = { deny: ['denied'], cancel: ['cancelled'] }[verdict] ?? possible;
    }
    do reply = await insist(() => agent.request('GET', `/calls/${id}?wait=5`));
    while (['approved', 'running'].includes(reply.body.status));
    underWay.delete(site);

    const { status, error } = reply.body;
    if (!possible.includes(status) || (isFinal(acknowledged) && status !== acknowledged))
      problems.lost.push(`${name} was ${acknowledged}, should be ${possible} and is ${status}: ${error?.message}`);
    const lie = untruth(status, await site.state(), rehearsals.get(site.scenario));
    if (lie) problems.untrue.push(`${name}: ${lie}`);
    ended.push({ site, id, status });
    // Thousands of them would take minutes to remove at the end.
    if (status === 'succeeded' && !lie) await site.remove();
  }

  const workers = hosts.flatMap((host, hostIndex) =>
    Array.from({ length: workersPerHost }, async (_, index) => {
      const random = chooser(`${seed} ${hostIndex} ${index}`);
      while (going) await oneCall(host, random);
    }),
  );
  const finished = Promise.all(workers).finally(() => (going = false));
  finished.catch(() => {});

  return {
    isGoing: () => going,
    problems,
    callsEnded: () => ended.length,
    /** Whether git has begun on a call of the host whose agent still waits. */
    isMidCall: ({ product }: LoadedHost) =>
      [...underWay].some((site) => site.folder.startsWith(product.box.root) && site.steps().length > 0),

    /** Lets the calls end, then holds what agents were told against the log and git's steps. */
    async finish() {
      going = false;
      await finished;
      const stored = [];
      for (let cursor = ''; cursor !== null; ) {
        const page = await admin.ok('GET', `/calls?limit=100&cursor=${cursor}`);
        stored.push(...page.items);
        cursor = page.nextCursor;
      }
      const statuses: Record<string, number> = {};
      for (const { site, id, status } of ended) {
        const calls = stored.filter(({ intent }) => intent === site.name);
        if (!calls.some((call) => call.id === id && call.status === status))
          problems.lost.push(`${site.name} was ${status}`);
        const repeated = repeatedActions(site, rehearsals.get(site.scenario));
        if (calls.length > 1 || repeated.length > 0)
          problems.runTwice.push(`${site.name}: ${calls.length} calls, ${repeated}`);
        statuses[status] = (statuses[status] ?? 0) + 1;
      }
      return { problems, statuses, gitSteps: ended.reduce((sum, { site }) => sum + site.steps().length, 0) };
    },
  };
}
