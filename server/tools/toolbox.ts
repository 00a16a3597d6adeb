import { requireGit } from '../git/version';
import type { JsonObject } from '../json';
import type { Limits } from '../limits';
import { LocalToolbox } from './local-toolbox';
import type { Evidence, Plan } from './plan';
import type { CallableName } from './registry';
import type { Aftermath, RunControl } from './tool';

export interface ToolboxOptions {
  workspaces: string[];
  dataDir: string;
  limits: Limits;
  /** The environment that git's is picked from. */
  env: NodeJS.ProcessEnv;
  /** Asked only when the config guard finds a key that it does not know to be harmless. */
  trustedConfig(repo: string): Promise<{ key: string; valueHash: string }[]>;
}

/** Who asks, and how their paths are confined and translated. */
export interface Requester {
  name: string;
  root?: string;
  maps: { agentPath: string; serverPath: string }[];
}

export interface ToolRequest {
  callId: string;
  tool: CallableName;
  /** Already parsed by the tool's schema. */
  params: JsonObject;
  requester: Requester;
}

export interface Site {
  /** Real path of the top level; for a clone, of the folder that it would make. */
  repo: string;
  /** Writes with the same key run one at a time. Linked worktrees share one. */
  lockKey: string;
}

export interface Planned {
  digest: string;
  facts: object;
  describe(): Promise<{ plan: Plan; evidence: Evidence }>;
  run(control: RunControl): Promise<JsonObject>;
  /** Removes the plan's temporary files. Call it when done with the plan, run or not. */
  release(): Promise<void>;
}

export interface RepositoryState {
  /** Null when HEAD is detached. */
  branch: string | null;
  head: string | null;
  /** Short name to commit id. */
  branches: Record<string, string>;
  /** A merge, rebase or the like that is under way. */
  operation: string | null;
}

/** All that the rest of the server knows of git. Failures that an agent should see are `ToolError`s. */
export interface Toolbox {
  /** `repo` is a path as the agent sees it, or, with `known`, a server path that was stored earlier. */
  locate(request: ToolRequest, repo: { path: string; known: boolean } | undefined): Promise<Site>;
  /** Checks the guards afresh, then plans. */
  plan(request: ToolRequest, site: Site): Promise<Planned>;
  /** For a call that was cut short: waits until its git is gone, clears what it left half made, and looks. */
  inspect(request: ToolRequest, site: Site, facts: object): Promise<Aftermath>;
  stateOf(repo: string): Promise<RepositoryState>;
  /** A small bare repository to try things on. */
  createSampleRepository(path: string): Promise<void>;
  /** Drops undo data past its age or size limit. */
  pruneUndo(): Promise<void>;
  close(): Promise<void>;
}

/** Throws a `SetupError` if git is missing or too old. */
export async function openToolbox(options: ToolboxOptions): Promise<Toolbox> {
  await requireGit(options.env);
  return new LocalToolbox(options);
}
