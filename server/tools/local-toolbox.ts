import fs from 'node:fs';
import { messageOf, systemErrorCode, ToolError } from '../errors';
import { isDiskFull, realPath } from '../git/files';
import { findLayout } from '../git/guard/layout';
import { installedHooks } from '../git/hooks';
import { GitHost, type Progression } from '../git/host';
import { operationInProgress } from '../git/operation';
import { BRANCHES, shortName } from '../git/ref-names';
import { listRefs, readHead } from '../git/refs';
import type { Repository } from '../git/repository';
import { Scratch } from '../git/run-folder';
import { GitInterrupted } from '../git/runner';
import { createSampleRepository } from '../git/sample';
import { pruneSnapshots, recordAftermath } from '../git/snapshots';
import { Workspace } from '../git/workspace';
import { hashOf, type JsonObject } from '../json';
import { callables } from './registry';
import { planWithSkippedHooks, resultWithSkippedHooks } from './skipped-hooks';
import {
  type CallContext,
  type CloneContext,
  type CloningTool,
  OutcomeUnknown,
  type Tool,
  type ToolContext,
} from './tool';
import type { Planned, RepositoryState, Requester, Site, Toolbox, ToolboxOptions, ToolRequest } from './toolbox';

type AnyTool = Tool<Tool['params'], Tool['result'], object, ToolContext | CloneContext>;

const toolOf = (request: ToolRequest) => callables[request.tool] as unknown as AnyTool;

const isCloning = (tool: object): tool is CloningTool => 'target' in tool;

/** A file that cannot be read or written (no permission, a full disk) is the call's failure and not the server's. */
function explain(error: unknown): unknown {
  const isSystemError = error instanceof Error && 'syscall' in error && systemErrorCode(error);
  return isSystemError ? new ToolError('git-error', messageOf(error)) : error;
}

/** Git often says only that it could not write a file. */
function blameFullDisk(error: unknown, folder: string): unknown {
  if (!(error instanceof ToolError && error.code === 'git-error' && isDiskFull(folder))) return error;
  return new ToolError(error.code, `${error.message}\nThe disk that holds the repository is full.`, error.details);
}

const explained = <Value>(work: () => Promise<Value>): Promise<Value> =>
  work().catch((error) => Promise.reject(explain(error)));

/** The toolbox for the repositories on this machine. */
export class LocalToolbox implements Toolbox {
  private readonly host: GitHost;
  private readonly workspaces: string[];
  private readonly dataDir: string;

  constructor(private readonly options: ToolboxOptions) {
    fs.mkdirSync(options.dataDir, { recursive: true, mode: 0o700 });
    this.dataDir = realPath(options.dataDir);
    this.workspaces = options.workspaces.map((workspace) => realPath(workspace));
    this.host = new GitHost({ ...options, dataDir: this.dataDir });
  }

  locate(request: ToolRequest, repo: { path: string; known: boolean } | undefined): Promise<Site> {
    return explained(async () => {
      const tool = toolOf(request);
      const workspace = this.workspaceOf(request.requester);
      if (isCloning(tool)) {
        const target = tool.target(request.params, { workspace });
        // The key that the repository will have, so that writes to it wait for the clone.
        return { repo: target, lockKey: `${target}/.git` };
      }
      if (!repo) {
        throw new ToolError('repo-required', 'Say which repository: give `repo` as a folder in its working tree.');
      }
      const folder = repo.known ? workspace.confine(realPath(repo.path)) : workspace.resolve(repo.path);
      const { top, commonDir } = findLayout(folder, workspace);
      return { repo: top, lockKey: commonDir };
    });
  }

  async plan(request: ToolRequest, site: Site): Promise<Planned> {
    const tool = toolOf(request);
    const scratch = new Scratch(this.host.folder.path);
    const progression: Progression = { stage: tool.actionClass === 'vcs.read' ? 'read' : 'plan' };
    try {
      const context = await this.context(request, site, progression, scratch);
      const draft = await tool.plan(request.params, context);
      const digest = hashOf({ tool: request.tool, repo: site.repo, facts: draft.facts });
      const hooks =
        tool.hooks && 'repo' in context ? installedHooks(context.repo, tool.hooks, this.options.env.HOME) : [];
      return {
        digest,
        facts: draft.facts,
        describe: () =>
          explained(async () => {
            const { evidence = [], ...plan } = await draft.describe();
            return { plan: planWithSkippedHooks({ digest, ...plan }, hooks), evidence };
          }),
        async run(control) {
          if (progression.stage === 'plan') progression.stage = 'approved';
          try {
            return resultWithSkippedHooks((await draft.run(control)) as JsonObject, hooks);
          } catch (error) {
            const isUnknown =
              progression.stage === 'approved' && error instanceof GitInterrupted && error.reason === 'lost';
            throw isUnknown ? new OutcomeUnknown(error.message) : blameFullDisk(explain(error), site.lockKey);
          }
        },
        release: () => scratch.release(),
      };
    } catch (error) {
      await scratch.release();
      throw explain(error);
    }
  }

  async inspect(request: ToolRequest, site: Site, facts: object) {
    await this.host.folder.predecessorsGone;
    const tool = toolOf(request);
    if (!tool.inspect) return { found: 'It changes nothing.' };
    const scratch = new Scratch(this.host.folder.path);
    try {
      const context = await this.context(request, site, { stage: 'approved' }, scratch);
      if ('repo' in context) await recordAftermath(context);
      return await tool.inspect(facts, context, request.params);
    } catch (error) {
      return { found: `What it did could not be checked: ${messageOf(error)}` };
    } finally {
      await scratch.release();
    }
  }

  createSampleRepository(path: string): Promise<void> {
    return createSampleRepository(this.host.withoutRepository({ stage: 'approved' }), path);
  }

  stateOf(top: string): Promise<RepositoryState> {
    return explained(async () => {
      const repo = await this.open(top, this.workspaceOf(), { stage: 'read' });
      const [head, branches] = await Promise.all([readHead(repo), listRefs(repo, BRANCHES)]);
      return {
        branch: head.branch,
        head: head.commit,
        branches: Object.fromEntries(branches.map(({ ref, id }) => [shortName(ref), id])),
        operation: operationInProgress(repo),
      };
    });
  }

  pruneUndo(): Promise<void> {
    return pruneSnapshots(this.dataDir, this.options.limits);
  }

  close(): Promise<void> {
    return this.host.close();
  }

  private workspaceOf(requester?: Requester): Workspace {
    return new Workspace({
      root: requester?.root,
      maps: requester?.maps,
      workspaces: this.workspaces,
      dataDir: this.dataDir,
      home: this.options.env.HOME,
    });
  }

  private async context(request: ToolRequest, site: Site, progression: Progression, scratch: Scratch) {
    const workspace = this.workspaceOf(request.requester);
    const context: CallContext = {
      callId: request.callId,
      agentName: request.requester.name,
      limits: this.options.limits,
      dataDir: this.dataDir,
      workspace,
      scratch: () => scratch.make(),
    };
    if (!isCloning(toolOf(request))) return { ...context, repo: await this.open(site.repo, workspace, progression) };
    workspace.confine(realPath(site.repo), workspace.toAgent(site.repo));
    const git = this.host.withoutRepository(progression);
    return { ...context, target: site.repo, git, userConfig: () => this.host.userConfig.get() };
  }

  /** The folder may have been moved, swapped for a link or robbed of its `.git` since it was located. */
  private open(top: string, workspace: Workspace, progression: Progression): Promise<Repository> {
    const shown = workspace.toAgent(top);
    const layout = findLayout(workspace.confine(realPath(top), shown), workspace);
    if (layout.top !== top)
      throw new ToolError('not-a-repository', `${shown} is no longer the top level of a repository.`);
    return this.host.open(layout, workspace, progression);
  }
}
