import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import { createHandler } from './api/handler';
import type { Services } from './api/services';
import { startAuditUpkeep } from './audit/upkeep';
import { Directory } from './auth/directory';
import { Sessions } from './auth/sessions';
import { Activity } from './calls/activity';
import type { Gate } from './calls/gate';
import { OpenCalls } from './calls/open-calls';
import { watchRepositories } from './calls/outside-moves';
import { Runner } from './calls/runner';
import { continueSamples } from './calls/sample';
import { CallStore } from './calls/store';
import { Submissions } from './calls/submission';
import { sweep } from './calls/sweep';
import { messageOf, SetupError, systemErrorCode } from './errors';
import { createLogger } from './logger';
import { startNotifier } from './notify/notifier';
import { repeat } from './repeat';
import { openPolicy } from './rules/policy';
import { prepareDataFolder, prepareWorkspace, type Settings } from './settings';
import { openLog } from './storage';
import { openToolbox } from './tools/toolbox';

const SWEEP_MS = 500;
const PRUNE_MS = 10 * 60_000;
const DRAIN_MS = 30_000;

export interface RunningServer {
  services: Services;
  port: number;
  /** Lets running calls finish, then closes everything. */
  stop(): Promise<void>;
}

/** The composition root. */
export async function startServer(given: Settings, env: NodeJS.ProcessEnv): Promise<RunningServer> {
  const settings = { ...given, data: prepareDataFolder(given.data), workspace: given.workspace.map(prepareWorkspace) };
  const logger = createLogger(settings.logLevel);
  const [toolbox, log] = await Promise.all([
    openToolbox({
      workspaces: settings.workspace,
      dataDir: settings.data,
      limits: settings,
      env,
      trustedConfig: (repo): Promise<{ key: string; valueHash: string }[]> =>
        log.queries.trustedConfig.findMany({ where: { repo } }),
    }),
    openLog(settings),
  ]);
  const gate: Gate = {
    log,
    toolbox,
    logger,
    store: new CallStore(log),
    open: await OpenCalls.load(log),
    policy: openPolicy(log),
    directory: new Directory(log),
    limits: settings,
    node: settings.nodeName ?? os.hostname(),
  };
  const activity = new Activity(gate.open);
  const runner = new Runner(gate, activity);
  const submissions = new Submissions(gate, runner);
  continueSamples(gate, submissions);

  const http = createServer({ keepAliveTimeout: 65_000 });
  const port = await listen(http, settings);
  const publicUrl = settings.publicUrl ?? localUrl(settings.host, port);
  const services = { ...gate, settings, publicUrl, activity, runner, submissions, sessions: new Sessions(log) };
  http.on('request', createHandler(services));

  log.database.watch(() => log.catchUp().catch((err) => logger.debug({ err }, 'could not follow the log')));
  const background = [
    repeat('the sweep of calls', SWEEP_MS, logger, () => sweep(gate, runner)),
    repeat('pruning undo data', PRUNE_MS, logger, () => toolbox.pruneUndo()),
    startAuditUpkeep(services),
    watchRepositories(gate, runner),
    startNotifier(services),
  ];

  return {
    services,
    port,
    async stop() {
      http.close();
      await runner.drain(DRAIN_MS);
      activity.close();
      await Promise.all(background.map((stop) => stop()));
      await toolbox.close();
      await log.close();
      http.closeAllConnections();
    },
  };
}

async function listen(http: Server, { port, host }: Settings): Promise<number> {
  await once(http.listen(port, host), 'listening').catch((error) => {
    if (systemErrorCode(error) === 'EADDRINUSE')
      throw new SetupError(`Port ${port} is taken. Stop what uses it, or choose another with --port.`);
    throw new SetupError(`Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --host or --port.`);
  });
  return (http.address() as AddressInfo).port;
}

function localUrl(host: string, port: number): string {
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}
