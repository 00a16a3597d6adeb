import type { Call, CallError } from '../../calls/call';
import type { JsonObject } from '../../json';
import type { Progress } from '../../tools/tool';
import type { Unanswered } from './unanswered';

export interface ToolCall {
  tool: string;
  params: JsonObject;
  repo?: string;
  intent?: string;
}

/** One agent's way to the call procedures: in process for /mcp, over HTTP for the stdio bridge. */
export interface Backend {
  /** The longest that an answer may take. */
  waitSeconds: number;
  unanswered: Unanswered;
  submit(request: ToolCall, wait: number): Promise<Call>;
  get(id: string, wait: number, signal: AbortSignal): Promise<Call>;
  cancel(id: string): Promise<Call>;
  progressOf?(id: string): Progress | null;
  /** What the agent is told of an error that one of the above threw. */
  explain(error: unknown): CallError;
}
