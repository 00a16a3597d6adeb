import { setTimeout as sleep } from 'node:timers/promises';
import { withConsole } from '../kit/browser';
import { type Gate, type Options, withGate } from '../kit/gate';
import { send } from '../kit/http';
import { memoryOf, run } from '../kit/processes';
import { figure, table } from '../kit/report';
import { makeRepository, type Shape, SMALL } from '../kit/repositories';
import { summarize, timed } from '../kit/timing';
import { daysWork, type Step } from './day';
import { approveEverything, interfacesOf } from './interfaces';
import { timePage } from './pages';

interface Scene {
  title: string;
  shape: Shape;
  rounds: number;
  rules?: number;
  edit?(name: string): string;
}

const SCENES: Record<string, Scene> = {
  small: { title: '200 files, 200 commits', shape: SMALL, rounds: 15 },
  rules: { title: 'the same, with 1,000 rules', shape: SMALL, rounds: 5, rules: 1000 },
  history: {
    title: '100,000 commits and 10,000 branches',
    shape: { files: 200, commits: 100_000, refs: 10_000 },
    rounds: 1,
  },
  files: { title: '100,000 files', shape: { ...SMALL, files: 100_000 }, rounds: 1 },
  diff: {
    title: 'a 50 MB change in 50 files',
    shape: SMALL,
    rounds: 1,
    edit: (name) =>
      `for n in $(seq 50); do seq -f "export const ${name.replace('-', '')}$n = compute(%g);" 26000 | head -c 1000000 >src/part-1/file-$((n + 100)).ts; done`,
  },
};

/** The longest that the server kept a trivial request waiting while `work` ran. */
async function worstStall(gate: Gate, work: () => Promise<unknown>): Promise<number> {
  let [worst, working] = [0, true];
  const probing = (async () => {
    for (await sleep(20); working; await sleep(20))
      worst = Math.max(worst, await timed(() => send(`${gate.url()}/healthz`, {})));
  })();
  await work().finally(() => (working = false));
  await probing;
  return worst;
}

async function play(gate: Gate, { title, shape, rounds, rules = 0, edit }: Scene): Promise<void> {
  const repo = makeRepository(gate.box, 'app', shape);
  const origin = `file://${gate.box.workspace}/origin.git`;
  const shell = (script: string) => run('bash', ['-ec', script], { cwd: repo, env: gate.box.env });
  await shell(
    `git clone -q --bare . ../origin.git; git remote add origin ${origin}; git fetch -q; git pack-refs --all; git branch -qu origin/main`,
  );
  const unmatched = Array.from({ length: rules }, (_, n) => ({
    effect: n % 2 ? 'deny' : 'ask',
    repo: `/srv/team-${n}/**`,
    branch: `release/${n}/*`,
  }));
  for (const rule of [...unmatched, { effect: 'allow' }]) await gate.rest('admin', '/rules', rule);
  approveEverything(gate);

  const ways: Record<string, (step: Step) => Promise<unknown>> = { 'Bare git': (step) => gate.git(repo, ...step.git) };
  for (const [name, call] of Object.entries(await interfacesOf(gate)))
    ways[name] = ({ tool, params }) => call(tool, params, repo);
  const samples = new Map<string, number[]>();
  const note = (key: string, value: number) => samples.set(key, [...(samples.get(key) ?? []), value]);
  let peak = 0;
  for (let round = 0; round < rounds; round++) {
    for (const [index, [way, act]] of Object.entries(ways).entries()) {
      const name = `work-${round}x${index}`;
      for (const step of daysWork(name, origin, edit?.(name))) {
        if (step.before) await shell(step.before);
        note(
          `${step.tool} stall`,
          await worstStall(gate, async () => note(`${step.tool} ${way}`, await timed(() => act(step)))),
        );
        peak = Math.max(peak, memoryOf(gate.pid()).own);
      }
      // Else each clone would be larger than the one before.
      await shell(`rm -rf ../copy; git push -q origin :${name}`);
    }
  }
  const row = table(`Every tool: ${title} (median ms)`, ['Tool', ...Object.keys(ways), 'Worst stall']);
  for (const { tool } of daysWork('', '')) {
    const medians = Object.keys(ways).map((way) => figure(summarize(samples.get(`${tool} ${way}`) ?? []).median));
    row(tool, ...medians, figure(Math.max(...(samples.get(`${tool} stall`) ?? []))));
  }
  console.log(`\nThe server held at most ${figure(peak)} MiB after a call.`);
  const [commit] = (await gate.rest('admin', '/calls?tool=git_commit&limit=1')).items;
  await withConsole(gate, async (page) => {
    console.log(`A commit's page loads in ${await timePage(page, `/calls/${commit.id}`, 'src/part-')} ms,`);
    console.log(`Repositories in ${await timePage(page, '/repositories', 'main')} ms,`);
    console.log(`and Rules in ${await timePage(page, '/rules', 'Protect main')} ms.`);
  });
}

export const TOURS = Object.fromEntries(
  Object.entries(SCENES).map(([name, scene]) => [
    `tools-${name}`,
    (options: Options) => withGate(options, (gate) => play(gate, scene)),
  ]),
);
