import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Gate, type Options, withGate } from '../kit/gate';
import { bearer, connectMcp } from '../kit/http';
import { startPeer } from '../kit/peer';
import { atMost, table, times } from '../kit/report';
import { fileAt, makeRepository, SMALL, sourceText } from '../kit/repositories';
import { interleave, timed } from '../kit/timing';

const ROUNDS = 300;
const FILE = fileAt(3);

interface Work {
  tool: string;
  /** Our parameters, the peer's, and bare git's arguments. */
  calls(round: number): [ours: object, peer: object, git: string[]];
  peerTool?: string;
  before?(gate: Gate, repo: string, round: number): unknown;
  /** For a write: how many times the peer's whole time it may take. */
  target?: number;
}

const edit = (_gate: Gate, repo: string, round: number) =>
  writeFileSync(path.join(repo, FILE), sourceText(`round ${round}`));

const READS: Work[] = [
  { tool: 'git_status', calls: () => [{}, {}, ['status', '--porcelain=v2', '--branch']] },
  { tool: 'git_diff', calls: () => [{}, {}, ['diff']] },
  { tool: 'git_log', calls: () => [{ limit: 20 }, { maxCount: 20 }, ['log', '-20']] },
  { tool: 'git_show', calls: () => [{ ref: 'HEAD' }, { object: 'HEAD' }, ['show', 'HEAD']] },
  { tool: 'git_branch_list', peerTool: 'git_branch', calls: () => [{}, { mode: 'list' }, ['branch', '-vv']] },
];

const WRITES: Work[] = [
  {
    tool: 'git_branch',
    target: 1.25,
    calls: (round) => [{ name: `b${round}` }, { mode: 'create', branchName: `b${round}` }, ['branch', `b${round}`]],
  },
  {
    tool: 'git_checkout',
    target: 1.5,
    calls(round) {
      const ref = round % 2 ? 'main' : 'topic/5';
      return [{ ref }, { target: ref }, ['switch', ref]];
    },
  },
  { tool: 'git_add', target: 1.5, before: edit, calls: () => [{ paths: [FILE] }, { paths: [FILE] }, ['add', FILE]] },
  {
    tool: 'git_commit',
    target: 1.5,
    before(gate, repo, round) {
      edit(gate, repo, round);
      return gate.git(repo, 'add', FILE);
    },
    calls: () => [{ message: 'Edit' }, { message: 'Edit' }, ['commit', '-m', 'Edit']],
  },
];

export const againstPeer = (options: Options) =>
  withGate(options, async (gate) => {
    await gate.allowAll();
    const ours = await connectMcp(`${gate.url()}/mcp`, bearer(gate.tokens.agent));
    const peer = await startPeer(gate.box.env);
    const row = table('Over MCP, against bare git and the peer (ms)', [
      'Tool',
      'Bare git',
      'Peer',
      'Countersign',
      'Ratio',
      'Target',
      '',
    ]);
    try {
      for (const { tool, peerTool = tool, calls, before, target } of [...READS, ...WRITES]) {
        const contender = (name: string, act: (repo: string, round: number) => Promise<unknown>) => {
          const repo = makeRepository(gate.box, `${tool}-${name}`, SMALL);
          if (!target) edit(gate, repo, 0);
          return async (round: number) => {
            await before?.(gate, repo, round);
            return timed(() => act(repo, round));
          };
        };
        const { bare, other, own } = await interleave(
          {
            bare: contender('bare', (repo, round) => gate.git(repo, ...calls(round)[2])),
            other: contender('peer', (repo, round) => peer.call(peerTool, { path: repo, ...calls(round)[1] })),
            own: contender('own', (repo, round) => ours(tool, { repo, ...calls(round)[0] })),
          },
          ROUNDS,
        );
        const ratio = target ? own.median / other.median : (own.median - bare.median) / (other.median - bare.median);
        row(tool, times(bare), times(other), times(own), ...atMost(ratio, target ?? 0.75));
      }
    } finally {
      peer.stop();
    }
  });
