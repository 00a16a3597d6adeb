import { statSync } from 'node:fs';
import path from 'node:path';
import { storageSchema } from '../../server/settings';
import { BIN } from '../../server/testing/product';
import { type Gate, type Options, prepareGate } from '../kit/gate';
import { bearer, send } from '../kit/http';
import { memoryOf, run } from '../kit/processes';
import { atLeast, atMost, figure, table, times } from '../kit/report';
import { interleave, timed } from '../kit/timing';
import { seedHistory } from '../seed-history';
import { timePages } from '../tour/pages';

const FEW = 10_000;
const PENDING = 20;

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const list = (query: string) => `/api/v1/calls?${query}`;

const LISTS = {
  Inbox: '/api/trpc/calls.inbox',
  'No filter': list(''),
  Status: list('status=expired'),
  'Agent and tool': list('agent=triage&tool=git_commit'),
  'Agent and repository that never meet': list('agent=builder&repo=/srv/projects/web-1'),
  'Who decided': list('decidedBy=on-call@example.com&status=denied'),
  'Pushes to main in a past quarter': list(`tool=git_push&branch=main&from=${daysAgo(270)}&to=${daysAgo(180)}`),
};

const SEARCHES = {
  'A common word': list('q=INVOICE'),
  'An old, rare word': list('q=billing-7'),
  'A word that is nowhere': list('q=zeppelin'),
};

async function seededGate(options: Options, calls: number): Promise<Gate> {
  const gate = await prepareGate(options);
  await seedHistory(storageSchema.parse({ data: gate.box.data, databaseUrl: gate.env.DATABASE_URL }), calls);
  await gate.start();
  const repo = gate.box.repository();
  await gate.submit({ tool: 'git_status', repo });
  for (let n = 0; n < PENDING; n++) await gate.submit({ tool: 'git_branch', params: { name: `pending-${n}` }, repo });
  return gate;
}

async function timeQueries(few: Gate, many: Gate, calls: number): Promise<void> {
  const row = table('Lists and search (ms)', [
    'Query',
    `${figure(FEW)} calls`,
    `${figure(calls)} calls`,
    'Median',
    'Target',
    '',
    'Growth',
    'Target',
    '',
  ]);
  for (const [queries, target] of [
    [LISTS, 13],
    [SEARCHES, 100],
  ] as const) {
    for (const [name, route] of Object.entries(queries)) {
      const ask = (gate: Gate) => () => timed(() => send(gate.url() + route, bearer(gate.tokens.admin)));
      const { small, large } = await interleave({ small: ask(few), large: ask(many) }, 100);
      row(name, times(small), times(large), ...atMost(large.median, target), ...atMost(large.median / small.median, 2));
    }
  }
}

/** Runs a command, with its output in `file`, and answers with its seconds and its peak MiB. */
async function measureCommand(gate: Gate, args: string, file: string) {
  const report = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
  const start = performance.now();
  const { stderr } = await run(
    'sh',
    ['-c', `"$0" --import "$1" "$2" ${args} >"$3"`, process.execPath, report, BIN, file],
    { env: gate.env },
  );
  return { seconds: (performance.now() - start) / 1000, peak: Number(/peak (\d+)/.exec(String(stderr))?.[1]) / 1024 };
}

async function timeAudit(few: Gate, many: Gate): Promise<void> {
  const row = table('Export and verify, by the command line', [
    'Command',
    `Peak MiB at ${figure(FEW)} calls`,
    'Peak MiB',
    'Events a second',
    'Target',
    '',
  ]);
  const exportOf = (gate: Gate) => path.join(gate.box.root, 'export.jsonl');
  const { seq: events } = JSON.parse((await send(many.url() + LISTS.Inbox, bearer(many.tokens.admin))).text).result
    .data;
  const commands: Record<string, (gate: Gate) => [string, string]> = {
    '`audit export`': (gate) => ['audit export', exportOf(gate)],
    '`audit verify FILE`': (gate) => [`audit verify ${exportOf(gate)}`, '/dev/null'],
    '`audit verify`': () => ['audit verify', '/dev/null'],
  };
  for (const [name, command] of Object.entries(commands)) {
    const [small, large] = [await measureCommand(few, ...command(few)), await measureCommand(many, ...command(many))];
    row(name, figure(small.peak), figure(large.peak), ...atLeast(events / large.seconds, 50_000));
  }
  console.log(`\n${figure(events)} events, ${figure(statSync(exportOf(many)).size / 2 ** 20)} MiB exported.`);
}

export async function history(options: Options): Promise<void> {
  const { calls } = options;
  const [few, many] = [await seededGate(options, FEW), await seededGate(options, calls)];
  try {
    await timeQueries(few, many, calls);
    await timePages({ [`${figure(FEW)} calls`]: few, [`${figure(calls)} calls`]: many });
    console.log(`\nThe server with ${figure(calls)} calls then held ${figure(memoryOf(many.pid()).own)} MiB.`);
    await timeAudit(few, many);
  } finally {
    await Promise.all([few.remove(), many.remove()]);
  }
}
