import { createHandler } from './api/handler';
import { listen } from './api/listener';
import type { Services } from './api/services';
import { Tally } from './api/tally';
import { startAuditUpkeep } from './audit/upkeep';
import { Directory } from './auth/directory';
import { Sessions } from './auth/sessions';
import { singleSignOnOf } from './auth/sso';
import { Activity } from './calls/activity';
import type { Gate } from './calls/gate';
import { keepIndexes } from './calls/lookup/upkeep';
import { OpenCalls } from './calls/open-calls';
import { watchRepositories } from './calls/outside-moves';
import { Runner } from './calls/runner';
import { continueSamples } from './calls/sample';
import { CallStore } from './calls/store';
import { Submissions } from './calls/submission';
import { sweep } from './calls/sweep';
import { lockDataFolder } from './hosts/folder-lock';
import { relayProgress } from './hosts/progress-relay';
import { ThisHost } from './hosts/this-host';
import { createLogger } from './logger';
import { startNotifier } from './notify/notifier';
import { repeat } from './repeat';
import { openPolicy } from './rules/policy';
import { prepareDataFolder, prepareWorkspace, type Settings } from './settings';
import { openLog } from './storage';
import { Teardown } from './teardown';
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

/** The composition root. A start that fails leaves nothing open. */
export async function startServer(given: Settings, env: NodeJS.ProcessEnv): Promise<RunningServer> {
  const settings = { ...given, data: prepareDataFolder(given.data), workspace: given.workspace.map(prepareWorkspace) };
  const teardown = new Teardown();
  try {
    teardown.add(lockDataFolder(settings.data, 'Stop it, or name another folder with --data.'));
    return { ...(await assemble(settings, env, teardown)), stop: () => teardown.run() };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

async function assemble(settings: Settings, env: NodeJS.ProcessEnv, teardown: Teardown) {
  const logger = createLogger(settings.logLevel);
  const sso = singleSignOnOf(settings);
  const opening = openToolbox({
    workspaces: settings.workspace,
    dataDir: settings.data,
    limits: settings,
    env,
    trustedConfig: (repo): Promise<{ key: string; valueHash: string }[]> =>
      log.queries.trustedConfig.findMany({ where: { repo } }),
  });
  const [log, toolbox] = await Promise.all([teardown.closing(openLog(settings)), teardown.closing(opening)]);
  const host = await ThisHost.join(log, settings);
  const gate: Gate = {
    log,
    toolbox,
    logger,
    store: new CallStore(log),
    open: await OpenCalls.load(log),
    policy: openPolicy(log),
    directory: new Directory(log),
    limits: settings,
    node: host.name,
    isOwn: host.isOwn,
  };

  // Until the port is ours, no call is started or recovered.
  const listener = await listen(settings);
  const { port, publicUrl } = listener;
  const activity = new Activity(gate.open);
  const runner = new Runner(gate, activity);
  const submissions = new Submissions(gate, runner);
  const services: Services = {
    ...gate,
    settings,
    publicUrl,
    host,
    activity,
    runner,
    submissions,
    sso,
    sessions: new Sessions(log),
    tally: new Tally(log),
  };
  teardown.add(startAuditUpkeep(services));
  teardown.add(listener.close);
  listener.serve(createHandler(services));

  // An event's data stays out: that is what the audit log is for.
  log.subscribe(({ seq, type, callId, actor }, own) => own && logger.info({ seq, callId, actor: actor.name }, type));
  log.database.watch(() => log.catchUp().catch((err) => logger.debug({ err }, 'could not follow the log')));
  continueSamples(gate, submissions);
  relayProgress(gate, activity);
  teardown.add(
    repeat('the sweep of calls', SWEEP_MS, logger, () => sweep(gate, runner)),
    repeat('pruning undo data', PRUNE_MS, logger, () => toolbox.pruneUndo()),
    host.startHeartbeat(publicUrl, logger),
    watchRepositories(gate),
    keepIndexes(gate),
  );
  if (host.keyAdvice)
    logger.warn(`This host lacks the signing key, so it neither signs nor notifies. ${host.keyAdvice}`);
  else teardown.add(startNotifier(services));
  teardown.add(async () => {
    listener.refuseNewConnections();
    await runner.drain(DRAIN_MS);
    activity.close();
  });
  return { services, port };
}
