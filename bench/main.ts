import { execFileSync } from 'node:child_process';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { withConnection } from '../server/db/postgres';
import { startCluster } from '../server/db/testing/cluster';
import type { Options } from './kit/gate';
import { againstPeer } from './targets/against-peer';
import { approval, push } from './targets/approval';
import { history } from './targets/history';
import { live } from './targets/live';
import { start } from './targets/start';
import { throughput } from './targets/throughput';
import { TOURS } from './tour/tools';

type Part = (options: Options) => Promise<void>;

const TARGETS: Record<string, Part> = { mcp: againstPeer, approval, push, live, throughput, start, history };
const PARTS = { ...TARGETS, ...TOURS };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { postgres: { type: 'boolean' }, calls: { type: 'string', default: '1000000' } },
});
const parts = (positionals.length > 0 ? positionals : Object.keys(TARGETS)).map((name) => {
  const part = PARTS[name];
  if (!part) throw new Error(`Usage: npm run bench -- [--postgres] [--calls N] [${Object.keys(PARTS).join(' | ')}]...`);
  return part;
});

const cluster = values.postgres ? await startCluster({ fsync: true }) : undefined;
let databases = 0;

async function freshDatabase(): Promise<string | undefined> {
  if (!cluster) return undefined;
  const name = `bench_${++databases}`;
  await withConnection(cluster.url, (connection) => connection.query(`CREATE DATABASE ${name}`));
  return new URL(name, cluster.url).href;
}

const git = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim();
const machine = `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), Node ${process.version}`;
console.log(`${machine}, ${git}, ${cluster ? 'PostgreSQL' : 'SQLite'}. Times are median (p99).`);
try {
  for (const part of parts) await part({ freshDatabase, calls: Number(values.calls) });
} finally {
  await cluster?.remove();
}
