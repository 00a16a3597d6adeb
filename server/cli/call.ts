import { Command } from 'commander';
import { ACTION_CLASSES, type Call } from '../../client/contract';
import { connect } from '../../client/environment';
import { CountersignError } from '../../client/errors';
import { type Following, follow, runCall } from '../../client/run-call';
import { messageOf } from '../errors';
import type { JsonObject } from '../json';
import { type AgentSideOptions, addAgentSideOptions, prepared, seconds } from './agent-side';
import { readInput } from './input';
import { print, printError } from './terminal';

interface Options extends AgentSideOptions {
  intent?: string;
  wait?: number;
  retry: number;
  idempotencyKey?: string;
}

const EXIT_CODES: Record<Call['status'], number> = {
  succeeded: 0,
  failed: 1,
  interrupted: 1,
  denied: 2,
  expired: 3,
  cancelled: 3,
  pending: 4,
  approved: 4,
  running: 4,
};

const HELP = `
Tools:
${Object.keys(ACTION_CLASSES)
  .join(' ')
  .replace(/(.{1,76})( |$)/g, '  $1\n')}  wait_for_call and cancel_call take {"id": ...}

Exit codes:
  0  succeeded
  1  failed, or the request was refused
  2  denied
  3  expired or cancelled
  4  not finished when --wait ran out

Example:
  countersign call git_branch '{"name":"feature/login"}' --intent 'Start on the login page'`;

export const command = addAgentSideOptions(new Command('call'))
  .description('Call a tool as an agent, wait for the decision, and print the call as JSON')
  .argument('<tool>', 'its name')
  .argument('[params]', 'a JSON object, or - to read it from stdin', '{}')
  .option('--intent <text>', 'why, for the person who decides')
  .option('--wait <seconds>', 'stop waiting after this long; the call goes on', seconds)
  .option('--retry <seconds>', 'how long to keep trying a server that is down', seconds, 15)
  .option('--idempotency-key <key>', 'running the command again with this key gives the same call')
  .addHelpText('after', HELP)
  .action(async (tool: string, params: string, options: Options) => {
    try {
      const call = await perform(tool, parseParams(params === '-' ? await readInput() : params), options);
      print(JSON.stringify(call, null, 2));
      if (call.error) printError(`${call.error.code}: ${call.error.message}`);
      process.exitCode = tool === 'cancel_call' ? 0 : EXIT_CODES[call.status];
    } catch (error) {
      const { code, call } = error instanceof CountersignError ? error : { code: 'invalid-params', call: undefined };
      print(JSON.stringify({ id: call?.id, error: { code, message: messageOf(error) } }, null, 2));
      printError(`${code}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  });

function parseParams(text: string): JsonObject {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a credential.
    throw new Error(`The parameters are not valid JSON. Quote them for the shell, as in '{"name":"x"}'.`);
  }
}

async function perform(tool: string, params: JsonObject, options: Options): Promise<Call> {
  const connection = connect();
  const { intent, idempotencyKey, wait, retry: retrySeconds } = options;
  const withdraw = (id: string) => connection.cancel(id, { retrySeconds });
  const following: Following = {
    retrySeconds,
    deadline: wait === undefined ? undefined : Date.now() + wait * 1000,
    onPending({ id, url }) {
      // Ctrl-C takes the request out of the inbox. The wait then ends as it does on any other outcome.
      process.removeAllListeners('SIGINT').once('SIGINT', () => withdraw(id).catch(() => process.exit(130)));
      printError(`Waiting for a decision: ${url}`);
    },
  };
  if (tool !== 'wait_for_call' && tool !== 'cancel_call')
    return runCall(connection, await prepared({ tool, params, intent, idempotencyKey }, options), following);
  const id = params?.id;
  if (typeof id !== 'string' || !id) throw new Error(`${tool} takes {"id": ...}.`);
  if (tool === 'cancel_call') return withdraw(id);
  return follow(connection, await connection.get(id, { retrySeconds }), following);
}
