import { Command } from 'commander';
import { originOf } from '../../client/connection';
import { tokenFromEnvironment, urlFromEnvironment } from '../../client/environment';
import { messageOf } from '../errors';
import { redact } from '../redact';
import { settingsSchema, storageSchema } from '../settings';
import { type Finding, fail } from './doctor/finding';
import { addSettings, readSettings } from './options';
import { print } from './terminal';

const doctorSettings = storageSchema.extend({ workspace: settingsSchema.shape.workspace });

const HELP = `
Run it as the server's OS user to check the install. Run it where the agent runs, with the
agent's COUNTERSIGN_URL and COUNTERSIGN_TOKEN, to learn whether the agent can go around the gate.
It exits with 1 if a check fails; warnings leave it at 0.`;

async function report(subject: string, check: () => Finding | Finding[] | Promise<Finding>): Promise<boolean> {
  const findings = [await (async () => check())().catch((error) => fail(messageOf(error)))].flat();
  for (const { level, message, fix } of findings) {
    print(`${level.padEnd(5)} ${subject.padEnd(10)} ${redact(message)}`);
    if (fix) print(`${' '.repeat(16)} Fix: ${fix}`);
  }
  const passed = findings.every(({ level }) => level !== 'fail');
  if (!passed) process.exitCode = 1;
  return passed;
}

export const command = addSettings(new Command('doctor'), doctorSettings)
  .description('Check the install, and whether the gate is enforced or only advisory')
  .option('--url <url>', "the server's address (env: COUNTERSIGN_URL)", urlFromEnvironment())
  .addHelpText('after', HELP)
  .action(async (options: { url: string }, self: Command) => {
    const [install, { checkEnforcement }] = await Promise.all([
      import('./doctor/install'),
      import('./doctor/enforcement'),
    ]);
    const settings = readSettings(self, doctorSettings);
    const [url, token] = [originOf(options.url), tokenFromEnvironment()];
    const isAgentSide = token !== '' && !install.hasDatabase(settings);
    if (!isAgentSide) {
      await report('git', install.checkGit);
      await report('database', () => install.checkDatabase(settings));
      for (const folder of settings.workspace) await report('workspace', () => install.checkWorkspace(folder));
    }
    const isUp = await report('server', () => install.checkServer(url));
    if (isUp && token) await report('token', () => install.checkToken(url, token));
    await report('gate', () => checkEnforcement(settings, url, isUp));
  });
