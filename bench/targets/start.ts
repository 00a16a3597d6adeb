import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BIN } from '../../server/testing/product';
import { type Options, succeeded, withGate } from '../kit/gate';
import { bearer, connectMcp, send } from '../kit/http';
import { memoryOf } from '../kit/processes';
import { atMost, figure, table, times } from '../kit/report';
import { interleave, timed } from '../kit/timing';

const IDLE_MS = 15_000;

export const start = (options: Options) =>
  withGate(options, async (gate) => {
    const row = table('Start and idle', ['What', 'Measured', 'Figure', 'Target', '']);
    const restart = async () => {
      await gate.stop();
      return timed(() => gate.start().then(() => send(`${gate.url()}/healthz`, {})));
    };
    const { ready } = await interleave({ ready: restart }, 10);
    row('Start to ready', `${times(ready)} ms`, ...atMost(ready.median, 750, ' ms'));

    const repo = gate.box.repository();
    succeeded(await gate.approve(await gate.submit({ tool: 'git_branch', params: { name: 'n' }, repo })));
    await (await connectMcp(`${gate.url()}/mcp`, bearer(gate.tokens.agent)))('git_status', { repo });
    await send(gate.url(), {});
    await sleep(IDLE_MS);
    const { own, children } = memoryOf(gate.pid());
    row(
      'Idle memory after use',
      `server ${figure(own)}, its children ${figure(children)}`,
      ...atMost(own + children, 200, ' MiB'),
    );

    const empty = path.join(gate.box.root, 'empty.mjs');
    writeFileSync(empty, '');
    const env = { ...gate.env, COUNTERSIGN_URL: gate.url(), COUNTERSIGN_TOKEN: gate.tokens.agent };
    const node =
      (args: string[], input = '') =>
      () =>
        timed(async () => {
          const { status, stderr } = spawnSync(process.execPath, args, { cwd: repo, env, input });
          if (status !== 0) throw new Error(`${args.join(' ')}: ${stderr}`);
        });
    const shellCommand = JSON.stringify({
      tool_name: 'Bash',
      cwd: repo,
      tool_input: { command: 'cd src && git commit -m x' },
    });
    const { nothing, hook, call } = await interleave(
      { nothing: node([empty]), hook: node([BIN, 'hook'], shellCommand), call: node([BIN, 'call', 'git_status']) },
      50,
    );
    row(
      '`hook` against an empty script',
      `${times(hook)} against ${times(nothing)} ms`,
      ...atMost(hook.median / nothing.median, 2),
    );
    row('A whole `call git_status` against it', `${times(call)} ms`, ...atMost(call.median / nothing.median, 2));
  });
