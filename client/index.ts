import { ACTION_CLASSES, type Call, type Tools } from './contract';
import { connect } from './environment';
import { CountersignError } from './errors';
import { withHooksRun } from './hooks';
import { runCall } from './run-call';

export type { Call, Plan } from './contract';
export { CountersignError, type ErrorCode } from './errors';

export type ToolName = keyof Tools;
export type Params<Name extends ToolName> = Tools[Name]['params'];
export type Result<Name extends ToolName> = Tools[Name]['result'];

export interface ClientOptions {
  /** Default: `COUNTERSIGN_URL`, else `http://127.0.0.1:4180`. */
  url?: string;
  /** An agent's token. Default: `COUNTERSIGN_TOKEN`, else what `COUNTERSIGN_TOKEN_FILE` holds. */
  token?: string;
  /** The repository for calls that name none. Default: the agent's own, else the one it last cloned. */
  repo?: string;
  /** Runs pre-commit, commit-msg and pre-push in this process's environment before submitting. */
  runHooks?: boolean;
  /** How long a server that is down or busy is tried again. Default: 60. */
  retrySeconds?: number;
  /** Hears of each plan that waits for a person. `call.url` is its page in the console. */
  onPending?(call: Call): void;
}

export interface CallOptions extends Pick<ClientOptions, 'repo' | 'onPending'> {
  /** Why the agent wants this. The operator sees it. */
  intent?: string;
  /** Your own key, to get the same call again after this process has restarted. */
  idempotencyKey?: string;
  /** Stops waiting, and withdraws the call unless it has started. */
  signal?: AbortSignal;
}

type Method<Name extends ToolName> =
  Record<string, never> extends Params<Name>
    ? (params?: Params<Name>, options?: CallOptions) => Promise<Result<Name>>
    : (params: Params<Name>, options?: CallOptions) => Promise<Result<Name>>;

/** One method per tool. Each waits for the decision, then gives the result or throws a `CountersignError`. */
export type Client = { [Name in keyof Tools]: Method<Name> };

export function createClient(settings: ClientOptions = {}): Client {
  const connection = connect(settings);
  const { runHooks, retrySeconds = 60 } = settings;

  async function call(tool: string, params: Record<string, unknown> = {}, options: CallOptions = {}) {
    const { repo = settings.repo, onPending = settings.onPending, intent, idempotencyKey, signal } = options;
    const asked = { tool, params, repo, intent, idempotencyKey };
    const submission = runHooks ? await withHooksRun(asked) : asked;
    const finished = await runCall(connection, submission, { retrySeconds, signal, onPending });
    if (finished.error) throw new CountersignError(finished.error.code, finished.error.message, finished);
    return finished.result;
  }

  const methods = Object.keys(ACTION_CLASSES).map((tool): [string, unknown] => [tool, call.bind(null, tool)]);
  return Object.fromEntries(methods) as Client;
}
