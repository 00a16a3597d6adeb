import { Command } from 'commander';
import { SetupError } from '../errors';
import { objectionTo } from './hook/verdict';
import { readInput } from './input';
import { print } from './terminal';

interface HookInput {
  cwd?: string;
  tool_input?: { command?: unknown };
}

const HELP = `
Reads a Claude Code PreToolUse event on stdin. If its shell command holds a git write,
it denies the command and names the tool to use. \`countersign connect claude-code\` installs it.

It steers an honest agent and is no boundary: a script or another program can still run git.
\`countersign doctor\` says whether the gate is enforced.`;

function parseInput(text: string): HookInput | null {
  try {
    return JSON.parse(text);
  } catch {
    throw new SetupError('hook expects a PreToolUse event as JSON on stdin. See `countersign hook --help`.');
  }
}

function aliasOf(verb: string, cwd = '.'): string {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  if (!/^\w[\w-]*$/.test(verb)) return '';
  return spawnSync('git', ['config', '--get', `alias.${verb}`], { cwd, encoding: 'utf8' }).stdout?.trim() ?? '';
}

export const command = new Command('hook')
  .description("Turn the git writes in an agent's shell toward the tools")
  .addHelpText('after', HELP)
  .action(async () => {
    const input = parseInput(await readInput());
    const script = input?.tool_input?.command;
    const objection = typeof script === 'string' && objectionTo(script, (verb) => aliasOf(verb, input?.cwd));
    // Silence leaves the decision to Claude Code's own permissions, where "allow" would skip them.
    if (!objection) return;
    const hookSpecificOutput = {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: objection,
    };
    print(JSON.stringify({ hookSpecificOutput }));
  });
