import { StringDecoder } from 'node:string_decoder';
import { ToolError } from '../errors';
import type { Limits } from '../limits';
import { redact } from '../redact';
import {
  addConfig,
  BEFORE_APPROVAL,
  type ConfigPair,
  type Environment,
  OFFLINE,
  ONLINE,
  OVERRIDES,
} from './environment';
import type { Helper } from './helper/client';
import type { Command, Outcome } from './helper/protocol';
import { Slots } from './slots';

const DEFAULT_MAX_BYTES = 256 * 1024 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_MESSAGE_LENGTH = 4000;
/** Into a pipe these write each commit on its own, and the helper would wake for each. */
const FLUSHING = new Set<string | undefined>(['log', 'rev-list', 'diff-tree']);
/** That of a nested repository is not checked, and may be a link to any file. */
const QUOTED_PACKED_REFS = /((?:unexpected|unterminated) line) in .*/s;

export interface GitOptions {
  /** Exit codes besides 0 that are an answer and no failure. */
  okExitCodes?: number[] | 'any';
  input?: Buffer | string;
  env?: Environment;
  config?: Record<string, string>;
  cwd?: string;
  /** More output than this is a failure, or with `truncate` is cut. */
  maxBytes?: number;
  truncate?: boolean;
  /** Takes the output in place of the result. Returning false stops git, and the result is `truncated`. */
  onStdout?(chunk: Buffer): unknown;
  /** Paths are literal unless this is set. */
  pathspecMagic?: boolean;
  /** For listing the config as its owners wrote it. */
  withoutOverrides?: boolean;
  network?: { host: string; signal?: AbortSignal; onStderr?(text: string): void };
}

export interface GitResult {
  exitCode: number;
  readonly stdout: string;
  bytes: Buffer;
  /** Redacted. */
  stderr: string;
  truncated: boolean;
}

export type Git = (args: string[], options?: GitOptions) => Promise<GitResult>;

/** How far a call has come. Only `approved` may take locks, or contact a remote that its plan names. */
export type Stage = 'read' | 'plan' | 'approved';

/** Where git runs, and what it is told of the repository there. */
export interface Place {
  cwd: string;
  env: Environment;
  overrides: ConfigPair[];
}

export class GitFailure extends ToolError {
  constructor(
    verb: string,
    readonly result: GitResult,
  ) {
    const said = result.stderr.trim() || redact(result.stdout.slice(0, MAX_MESSAGE_LENGTH)).trim();
    super('git-error', `git ${verb} failed: ${said.slice(-MAX_MESSAGE_LENGTH) || `exit code ${result.exitCode}`}`);
  }
}

/** Git was ended, or contact with it was lost, so it may have done part of its work. */
export class GitInterrupted extends ToolError {
  constructor(
    readonly reason: 'timeout' | 'stopped' | 'lost',
    message: string,
  ) {
    super(reason === 'timeout' ? 'timeout' : 'git-error', message);
  }
}

const milliseconds = (seconds: number) => Math.min(seconds * 1000, MAX_TIMER_MS);

function interpret(command: Command, outcome: Outcome, options: GitOptions): GitResult {
  const verb = command.args.find((arg) => !arg.startsWith('-')) ?? '';
  const truncated = outcome.ending === 'output-limit';
  switch (outcome.ending) {
    case 'timeout':
      throw new GitInterrupted('timeout', `git ${verb} was stopped at its limit of ${command.timeoutMs / 1000} s.`);
    case 'silence':
      throw new GitInterrupted(
        'timeout',
        `git ${verb} was stopped after ${Number(command.silenceMs) / 1000} s of silence.`,
      );
    case 'stopped':
      throw new GitInterrupted('stopped', `git ${verb} was stopped.`);
    case 'lost':
      throw new GitInterrupted('lost', `The process that ran git ${verb} ended before it could answer.`);
    case 'not-started':
      throw new ToolError('git-error', `git ${verb} could not be started: ${redact(outcome.stderr)}`);
  }
  if (truncated && !options.truncate && !options.onStdout) {
    throw new ToolError('git-error', `git ${verb} printed more than the limit of ${command.maxBytes} bytes.`);
  }
  let text: string | undefined;
  const result = {
    exitCode: truncated ? 0 : outcome.exitCode,
    get stdout() {
      text ??= outcome.stdout.toString();
      return text;
    },
    bytes: outcome.stdout,
    stderr: redact(outcome.stderr.replace(QUOTED_PACKED_REFS, '$1 in a packed-refs file')),
    truncated,
  };
  const { okExitCodes = [] } = options;
  if (result.exitCode === 0 || okExitCodes === 'any' || okExitCodes.includes(result.exitCode)) return result;
  throw new GitFailure(verb, result);
}

/** The one way to git: sets its environment and limits, waits for a slot and judges the exit. */
export class Runner {
  private readonly slots: Slots;

  constructor(
    private readonly helper: Helper,
    readonly env: Environment,
    private readonly limits: Limits,
  ) {
    this.slots = new Slots(limits);
  }

  async run(place: Place, stage: Stage, args: string[], options: GitOptions = {}): Promise<GitResult> {
    const { network, onStdout } = options;
    const command = this.command(place, stage, args, options);
    const hadEnough = onStdout && new AbortController();
    const signals = [network?.signal, hadEnough?.signal].filter((each) => each !== undefined);
    const signal = signals.length > 1 ? AbortSignal.any(signals) : signals[0];
    const decoder = new StringDecoder();
    let thrown: unknown;

    function onChunk(stream: 'stdout' | 'stderr', chunk: Buffer) {
      try {
        if (stream === 'stderr') network?.onStderr?.(decoder.write(chunk));
        else if (!hadEnough?.signal.aborted && onStdout?.(chunk) === false) hadEnough?.abort();
      } catch (error) {
        thrown = error;
        hadEnough?.abort();
      }
    }

    const lane = stage === 'approved' ? (network ? 'network' : 'write') : stage;
    const start = () => this.helper.run(command, { signal, onChunk });
    const outcome = await this.slots.use({ lane, host: network?.host }, start, signal);
    if (thrown) throw thrown;
    return interpret(command, hadEnough?.signal.aborted ? { ...outcome, ending: 'output-limit' } : outcome, options);
  }

  /** A line from a long-lived `cat-file --batch-check` for each name. A new `session` starts a new process. */
  async lookUp(place: Place, stage: Stage, session: string, names: string[]): Promise<string[]> {
    const command = this.command(place, 'read', ['cat-file', '--batch-check'], {});
    const lane = stage === 'approved' ? 'write' : stage;
    const outcome = await this.slots.use({ lane }, () => this.helper.lookUp(session, command, names));
    return interpret(command, outcome, {}).stdout.split('\n');
  }

  private command(place: Place, stage: Stage, args: string[], options: GitOptions): Command {
    const approved = stage === 'approved';
    const network = approved ? options.network : undefined;
    const env = {
      ...this.env,
      ...OFFLINE,
      ...(network && ONLINE),
      ...place.env,
      ...(!options.pathspecMagic && { GIT_LITERAL_PATHSPECS: '1' }),
      ...(FLUSHING.has(args[0]) && { GIT_FLUSH: '0' }),
      ...options.env,
      ...(!approved && BEFORE_APPROVAL),
    };
    if (!options.withoutOverrides) addConfig(env, [...OVERRIDES, ...place.overrides]);
    addConfig(env, Object.entries(options.config ?? {}));
    return {
      kind: network ? 'network' : approved ? 'write' : 'read',
      args,
      cwd: options.cwd ?? place.cwd,
      env,
      input: options.input,
      maxBytes: options.maxBytes ?? (options.onStdout ? Number.MAX_SAFE_INTEGER : DEFAULT_MAX_BYTES),
      timeoutMs: milliseconds(network ? this.limits.networkTimeoutSeconds : this.limits.localTimeoutSeconds),
      silenceMs: network && milliseconds(this.limits.networkSilenceSeconds),
      streamStdout: options.onStdout !== undefined,
      streamStderr: network?.onStderr !== undefined,
    };
  }
}
