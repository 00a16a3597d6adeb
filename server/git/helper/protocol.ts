import type { Environment } from '../environment';

/** A `write` is let finish when the server dies; the others are stopped. */
export type CommandKind = 'read' | 'write' | 'network';

export interface Command {
  kind: CommandKind;
  args: string[];
  cwd: string;
  env: Environment;
  input?: Buffer | string;
  /** Output past this stops git. */
  maxBytes: number;
  timeoutMs: number;
  silenceMs?: number;
  streamStdout?: boolean;
  streamStderr?: boolean;
}

export type Ending = 'exit' | 'output-limit' | 'timeout' | 'silence' | 'stopped' | 'not-started' | 'lost';

export interface Outcome {
  ending: Ending;
  /** -1 when a signal ended it. */
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

export type Request =
  | { type: 'run'; id: number; command: Command }
  /** `command` starts the `cat-file` for `session`, unless that one is running. */
  | { type: 'look-up'; id: number; command: Command; session: string; names: string[] }
  | { type: 'stop'; id: number };

export type Reply =
  { type: 'stdout' | 'stderr'; id: number; chunk: Buffer } | { type: 'done'; id: number; outcome: Outcome };
