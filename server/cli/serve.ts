import { Command } from 'commander';
import { settingsSchema } from '../settings';
import { addSettings, readSettings } from './options';
import { print, printError } from './terminal';

/** `npm start` passes a terminal's Ctrl-C on, so that one key press arrives twice. */
const ECHO_MS = 200;

export const command = addSettings(new Command('serve'), settingsSchema)
  .description('Run the console, the API and the MCP endpoint')
  .action(async (_options, self: Command) => {
    const settings = readSettings(self, settingsSchema);
    const signalled = firstSignal();
    // Nobody may be reading any more, and that is no reason to stop serving.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
    const { services, port, stop } = await (await import('../server')).startServer(settings, process.env);
    const { publicUrl, sessions, logger } = services;
    process.on('unhandledRejection', (err) => logger.error({ err }, 'a background task failed'));
    const needsSetup = await sessions.needsSetup();
    print(`Countersign is listening on port ${port}: ${publicUrl}`);
    print(`Workspace: ${services.settings.workspace.join(', ')}`);
    if (needsSetup)
      print(`\nOpen this link to create the first admin:\n${publicUrl}/setup#token=${sessions.setupSecret}\n`);
    logger.info({ signal: await signalled }, 'stopping when the running calls have ended; signal again to stop now');
    await stop();
    process.exit(0);
  });

/** A second signal ends the process at once. That is as safe as a crash: the next start settles what was running. */
function firstSignal(): Promise<NodeJS.Signals> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    const onSignal = (signal: NodeJS.Signals) => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt < ECHO_MS) return resolve(signal);
      printError('Stopped without waiting. The next start settles the calls that were running.');
      process.exit(1);
    };
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, onSignal);
  });
}
