#!/usr/bin/env node
import type { Command } from 'commander';
import { messageOf } from '../errors';
import { printError } from './terminal';

/**
 * Agents run these all day, and Node's loader of ES modules would be a third of their time. So this file is built as
 * CommonJS with the two inside it, and hands every other command to the main program.
 */
const BUILT_IN = new Map<string | undefined, () => Promise<{ command: Command }>>([
  ['hook', () => import('./hook')],
  ['call', () => import('./call')],
]);

async function start(): Promise<unknown> {
  const load = BUILT_IN.get(process.argv[2]);
  if (!load) return import('./main');
  const { command } = await load();
  return command.createCommand('countersign').addCommand(command).parseAsync();
}

start().catch((error) => {
  printError(`countersign: ${messageOf(error)}`);
  process.exit(1);
});
