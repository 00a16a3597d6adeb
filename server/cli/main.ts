#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../package.json';
import { messageOf, systemErrorCode } from '../errors';
import { printError } from './terminal';

/** Only the command that is asked for is loaded: `hook` runs before each of an agent's shell commands. */
const COMMANDS: Record<string, () => Promise<{ command: Command }>> = {
  serve: () => import('./serve'),
  user: () => import('./user'),
  agent: () => import('./agent'),
  connect: () => import('./connect'),
  call: () => import('./call'),
  mcp: () => import('./mcp'),
  hook: () => import('./hook'),
  doctor: () => import('./doctor'),
  rules: () => import('./rules'),
  audit: () => import('./audit'),
  backup: () => import('./backup'),
  restore: () => import('./restore'),
  'move-to-postgres': () => import('./move-to-postgres'),
};

// A reader that leaves early, such as `head`, must not cut a command short in the middle of its work.
process.stdout.on('error', (error) => {
  if (systemErrorCode(error) !== 'EPIPE') printError(`countersign: cannot write the output: ${error.message}`);
  process.exitCode = 1;
});

const program = new Command('countersign')
  .description("Approve, run and audit AI agents' git operations")
  .version(version);
const wanted = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [, load] of wanted.length > 0 ? wanted : Object.entries(COMMANDS))
  program.addCommand((await load()).command);

await program.parseAsync().catch((error) => {
  printError(`countersign: ${messageOf(error)}`);
  process.exit(1);
});
