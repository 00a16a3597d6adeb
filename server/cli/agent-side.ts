import path from 'node:path';
import type { Command } from 'commander';
import { DEFAULT_URL, type Submission } from '../../client/connection';
import { SetupError } from '../errors';

export interface AgentSideOptions {
  repo?: string;
  runHooks?: boolean;
}

const VARIABLES = `
Environment:
  COUNTERSIGN_URL         the server (default: ${DEFAULT_URL})
  COUNTERSIGN_TOKEN       the agent's token
  COUNTERSIGN_TOKEN_FILE  a file that holds the token, instead`;

/** What the commands that act as an agent have in common. */
export const addAgentSideOptions = (command: Command): Command =>
  command
    .option('--repo <dir>', 'the repository (default: the working folder)')
    .option('--run-hooks', 'run pre-commit, commit-msg and pre-push here before submitting')
    .addHelpText('after', VARIABLES);

export function seconds(given: string): number {
  if (/^\d+(\.\d+)?$/.test(given)) return Number(given);
  throw new SetupError(`"${given}" is not a number of seconds.`);
}

export async function prepared(submission: Submission, { repo, runHooks }: AgentSideOptions): Promise<Submission> {
  const placed = { ...submission, repo: submission.repo ?? path.resolve(repo ?? '.') };
  return runHooks ? (await import('../../client/hooks')).withHooksRun(placed) : placed;
}
