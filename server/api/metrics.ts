import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { UNFINISHED } from '../calls/status';
import { Refusal } from '../errors';
import { sha256 } from '../json';
import type { Context } from './context';
import { isDatabaseUp } from './health';
import type { Services } from './services';
import { requirePrincipal } from './trpc';

const registries = new WeakMap<Services, Registry>();

/** For the metrics token, which works while the database is down too, and for people. */
export async function serveMetrics(context: Context): Promise<void> {
  const { services, request, response } = context;
  const { metricsToken } = services.settings;
  const given = request.headers.authorization?.replace(/^Bearer +/i, '') ?? '';
  const isScraper = Boolean(metricsToken) && sha256(given) === sha256(metricsToken ?? '');
  if (!isScraper && (await requirePrincipal(context)).kind !== 'user')
    throw new Refusal('forbidden', "Metrics are not for agents. Use the metrics token or a person's token.");
  const registry = registries.get(services) ?? createRegistry(services);
  registries.set(services, registry);
  const text = await registry.metrics();
  response.writeHead(200, { 'Content-Type': registry.contentType }).end(text);
}

function createRegistry(services: Services): Registry {
  const { tally, open, log, host } = services;
  const registry = new Registry();
  const metric = (name: string, help: string, labelNames: string[] = []) => ({
    name: `countersign_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const gauge = (name: string, help: string, read: () => number | Promise<number>) =>
    new Gauge({
      ...metric(name, help),
      async collect() {
        this.set(await read());
      },
    });
  const counter = (name: string, help: string, labelNames: string[], counts: Map<string, number>) =>
    new Counter({
      ...metric(name, help, labelNames),
      collect() {
        this.reset();
        for (const [labels, count] of counts) this.labels(...labels.split(' ')).inc(count);
      },
    });

  collectDefaultMetrics({ register: registry });
  gauge('database_up', '1 if the database answers', async () => Number(await isDatabaseUp(services)));
  gauge('log_size', 'Events in the audit log', () => log.head.seq);
  gauge('disk_free_bytes', 'Free on the fullest data or workspace disk', async () => (await host.vitals()).freeBytes);
  counter('events_total', 'Audit events that this host wrote', ['type'], tally.events);
  counter('calls_total', "This host's calls that ended", ['tool', 'status'], tally.outcomes);
  new Gauge({
    ...metric('unfinished_calls', "This host's calls that have not ended", ['status']),
    collect() {
      for (const status of UNFINISHED) this.set({ status }, 0);
      for (const { node, status } of open.all()) if (host.isOwn(node)) this.inc({ status });
    },
  });
  const durations = {
    run: new Histogram({
      ...metric('run_seconds', 'Time for which a call ran', ['tool']),
      buckets: [0.005, 0.02, 0.1, 0.5, 2, 10, 60, 600],
    }),
    decision: new Histogram({
      ...metric('decision_seconds', 'Time for which a call waited for people', ['tool']),
      buckets: [2, 10, 30, 120, 600, 1800, 3600],
    }),
  };
  tally.onDuration = (phase, tool, seconds) => durations[phase].observe({ tool }, seconds);
  return registry;
}
