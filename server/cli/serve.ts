import { once } from 'node:events';
import { Command } from 'commander';
import { settingsSchema } from '../settings';
import { addSettings, readSettings } from './options';
import { print } from './terminal';

export const command = addSettings(new Command('serve'), settingsSchema)
  .description('Run the console, the API and the MCP endpoint')
  .action(async (_options, self: Command) => {
    const settings = readSettings(self, settingsSchema);
    const signalled = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
    const { services, port, stop } = await (await import('../server')).startServer(settings, process.env);
    const { publicUrl, sessions } = services;
    const needsSetup = await sessions.needsSetup();
    print(`Countersign is listening on port ${port}: ${publicUrl}`);
    print(`Workspace: ${services.settings.workspace.join(', ')}`);
    if (needsSetup)
      print(`\nOpen this link to create the first admin:\n${publicUrl}/setup#token=${sessions.setupSecret}\n`);
    await signalled;
    await stop();
    process.exit(0);
  });
