import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startHttpServer } from '../../server/git/testing/servers-http';
import { type Gate, type Options, succeeded, withGate } from '../kit/gate';
import { atMost, table, times } from '../kit/report';
import { fileAt, makeRepository, SMALL } from '../kit/repositories';
import { interleave, timed } from '../kit/timing';

const ROUNDS = 100;

/** From sending the approval until the agent, already waiting, has the result. */
async function timeApproval(gate: Gate, body: object): Promise<number> {
  const call = await gate.submit(body);
  const waiting = gate.rest('agent', `/calls/${call.id}?wait=60`);
  await sleep(5);
  let approved: Promise<unknown> | undefined;
  const milliseconds = await timed(async () => {
    approved = gate.approve(call);
    succeeded(await waiting);
  });
  await approved;
  return milliseconds;
}

export const approval = (options: Options) =>
  withGate(options, async (gate) => {
    const [bareRepo, repo] = [makeRepository(gate.box, 'bare', SMALL), makeRepository(gate.box, 'own', SMALL)];
    const refAt = (round: number) => (round % 2 ? 'main' : 'topic/5');
    const works: Record<string, (round: number) => [params: object, git: string[]]> = {
      git_clone: (round) => [
        { url: `file://${repo}`, path: `own-${round}` },
        ['clone', `file://${repo}`, `../bare-${round}`],
      ],
      git_branch: (round) => [{ name: `b${round}` }, ['branch', `b${round}`]],
      git_checkout: (round) => [{ ref: refAt(round) }, ['switch', refAt(round)]],
    };
    const row = table('Approval sent until the waiting agent has the result (ms)', [
      'Tool',
      'Bare git',
      'Countersign',
      'Added',
      'Target',
      '',
    ]);
    for (const [tool, work] of Object.entries(works)) {
      const { bare, own } = await interleave(
        {
          bare: (round) => timed(() => gate.git(bareRepo, ...work(round)[1])),
          own: (round) => timeApproval(gate, { tool, params: work(round)[0], repo }),
        },
        ROUNDS,
      );
      row(tool, times(bare), times(own), ...atMost(own.median - bare.median, 20));
    }
  });

export const push = (options: Options) =>
  withGate(options, async (gate) => {
    const served = path.join(gate.box.root, 'served');
    const server = await startHttpServer(served, { tls: true, password: 'bench' });
    appendFileSync(path.join(gate.box.home, '.gitconfig'), server.gitConfig);
    const contender = async (name: string, send: (repo: string) => Promise<unknown>) => {
      const repo = makeRepository(gate.box, name, SMALL);
      gate.box.sh(`git init -q --bare ${served}/${name}.git; git remote add origin ${server.url(`${name}.git`)}`, repo);
      await gate.git(repo, 'push', '-u', 'origin', 'main');
      return async (round: number) => {
        appendFileSync(path.join(repo, fileAt(3)), `// round ${round}\n`);
        await gate.git(repo, 'commit', '-am', 'Edit');
        return timed(() => send(repo));
      };
    };
    try {
      const { bare, own } = await interleave(
        {
          bare: await contender('bare', (repo) => gate.git(repo, 'push')),
          own: await contender('own', async (repo) =>
            succeeded(await gate.approve(await gate.submit({ tool: 'git_push', repo }))),
          ),
        },
        ROUNDS / 2,
      );
      const row = table('Push of one commit over HTTPS: submit, approve and run (ms)', [
        'Plain push',
        'Countersign',
        'Ratio',
        'Target',
        '',
      ]);
      row(times(bare), times(own), ...atMost(own.median / bare.median, 2));
    } finally {
      await server.close();
    }
  });
