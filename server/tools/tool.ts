import { z } from 'zod';
import type { GitConfig } from '../git/config';
import type { Progress } from '../git/remotes/progress';
import type { Repository } from '../git/repository';
import type { Git } from '../git/runner';
import type { Workspace } from '../git/workspace';
import type { JsonObject } from '../json';
import type { Limits } from '../limits';
import type { ActionClass, Evidence, Plan } from './plan';

export type { Progress };

export interface RunControl {
  /** Aborted by Stop or a shutdown, with a sentence as its reason. Only network commands heed it. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  /** What git said, for the record. */
  onOutput(text: string): void;
}

export interface CallContext {
  callId: string;
  agentName: string;
  limits: Limits;
  dataDir: string;
  workspace: Workspace;
  /** A new, empty folder in the data folder, which goes when the plan is released. */
  scratch(): string;
}

export interface ToolContext extends CallContext {
  repo: Repository;
}

export interface CloneContext extends CallContext {
  /** Real path of the folder to make. */
  target: string;
  /** Runs outside any repository. */
  git: Git;
  /** The server user's system and global settings. */
  userConfig(): Promise<GitConfig>;
}

export type Description = Omit<Plan, 'digest'> & { evidence?: Evidence };

/** A tool's parameters resolved against the repository as it is now. Making one changes nothing. */
export interface Draft<Facts, Result> {
  /** All that decides the outcome and nothing else; the digest is their hash. Long lists go in as a hash. */
  facts: Facts;
  /** Skipped when a call is planned again and the facts are the same, so costly reading belongs here. */
  describe(): Description | Promise<Description>;
  run(control: RunControl): Promise<Result>;
}

/** What a call that was cut short left behind. `result` is set only if it plainly happened. */
export interface Aftermath<Result = JsonObject> {
  found: string;
  result?: Result;
}

export interface Tool<
  Params extends z.ZodObject = z.ZodObject,
  Result extends z.ZodObject = z.ZodObject,
  Facts extends object = object,
  Context = ToolContext,
> {
  /** Written for a model: what it does, when to use it, what to do on each error. */
  description: string;
  actionClass: ActionClass;
  /** Whether it can discard work. */
  destructive?: boolean;
  /** The hooks that git would run for it. The plan and the result name those that are installed. */
  hooks?: string[];
  params: Params;
  result: Result;
  /** Its own error codes, each with its meaning. */
  errors: Record<string, string>;
  plan(params: z.output<Params>, context: Context): Promise<Draft<Facts, z.output<Result>>>;
  /** After a crash or a stop: compares what is there with the facts. Reads have none. */
  inspect?(facts: Facts, context: Context, params: z.output<Params>): Promise<Aftermath<z.output<Result>>>;
}

export const defineTool = <Params extends z.ZodObject, Result extends z.ZodObject, Facts extends object>(
  tool: Tool<Params, Result, Facts>,
) => tool;

/** A tool that makes a repository, and so starts without one. */
export interface CloningTool<
  Params extends z.ZodObject = z.ZodObject,
  Result extends z.ZodObject = z.ZodObject,
  Facts extends object = object,
> extends Tool<Params, Result, Facts, CloneContext> {
  /** Real path of the folder that it would make. */
  target(params: z.output<Params>, context: Pick<CallContext, 'workspace'>): string;
}

export const defineCloningTool = <Params extends z.ZodObject, Result extends z.ZodObject, Facts extends object>(
  tool: CloningTool<Params, Result, Facts>,
) => tool;

/** For the result schema of a tool with `hooks`. The toolbox fills it in. */
export const skippedHooksField = { skippedHooks: z.array(z.string()).optional() };

/** Thrown by `run` before it changed anything that matters: the call is planned again and goes back to a person. */
export class PlanOutdated extends Error {}

/** Thrown by `run` when it was stopped or timed out and may have taken effect: `inspect` decides the status. */
export class OutcomeUnknown extends Error {}
