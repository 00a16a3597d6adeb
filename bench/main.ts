import { execFileSync } from 'node:child_process';
import os from 'node:os';
import { parseArgs } from 'node:util';
import type { Options } from './kit/gate';
import { againstPeer } from './targets/against-peer';
import { approval, push } from './targets/approval';
import { live } from './targets/live';
import { start } from './targets/start';
import { throughput } from './targets/throughput';
import { TOURS } from './tour/tools';

const PARTS: Record<string, (options: Options) => Promise<void>> = {
  mcp: againstPeer,
  approval,
  push,
  throughput,
  start,
  live,
  ...TOURS,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { postgres: { type: 'boolean' }, large: { type: 'boolean' } },
});
const options: Options = { freshDatabase: async () => undefined, large: values.large ?? false };
const git = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim();
console.log(
  `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), Node ${process.version}, ${git}. Times are median (p99).`,
);
for (const name of positionals.length ? positionals : Object.keys(PARTS)) await PARTS[name]?.(options);
process.exit(0);
