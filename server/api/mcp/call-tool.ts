import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import type { Call } from '../../calls/call';
import { isFinal } from '../../calls/status';
import type { JsonObject } from '../../json';
import { parseParams } from '../../tools/params';
import { isToolName, tools } from '../../tools/registry';
import { answerFor, failure, markedAsRepeat, stateOf, structured } from './answers';
import type { Backend, ToolCall } from './backend';
import { taskOf } from './tasks';
import { callIdSchema } from './tool-list';

/** Long enough for most allowed calls to need no second request. */
const FIRST_WAIT_SECONDS = 0.5;
const PROGRESS_SECONDS = 2;
const SERVER_FAULTS = ['unreachable', 'unavailable', 'internal'];

const STILL_PREPARING = {
  code: 'still-preparing',
  message: 'Hooks or planning are still under way. Call again with the same arguments: that joins this request.',
};

/** One tools/call request, which is answered before its deadline whatever the operator does. */
export class ToolRequest {
  private readonly deadline: number;
  private readonly progressToken;
  private progress = 0;

  constructor(
    private readonly backend: Backend,
    private readonly context: ServerContext,
  ) {
    this.deadline = Date.now() + backend.waitSeconds * 1000;
    this.progressToken = context.mcpReq._meta?.progressToken;
  }

  async answer(name: string, args: JsonObject): Promise<CallToolResult> {
    const { backend } = this;
    const givenId = () => String(parseParams(name, callIdSchema, args).id);
    try {
      if (name === 'cancel_call') {
        const { id, status } = await backend.cancel(givenId());
        return structured({ id, status });
      }
      if (name === 'wait_for_call') return await this.follow(await backend.get(givenId(), 0, this.signal));
      const { repo, intent, ...params } = args;
      // The procedure checks the types of `repo` and `intent`, with everything else.
      const request = { tool: name, params, repo: repo || undefined, intent } as ToolCall;
      if (isToolName(name) && tools[name].actionClass !== 'vcs.read') return await this.write(request);
      return await this.follow(await backend.submit(request, FIRST_WAIT_SECONDS));
    } catch (error) {
      return failure(backend.explain(error));
    }
  }

  private get signal(): AbortSignal {
    return this.context.mcpReq.signal;
  }

  private async write(request: ToolCall): Promise<CallToolResult> {
    const { backend, signal } = this;
    const firstWait = this.progressToken === undefined ? FIRST_WAIT_SECONDS : 0;
    const attempt = backend.unanswered.attempt(request, () => backend.submit(request, firstWait));
    let answered = false;
    try {
      const submitted = await this.beforeDeadline(attempt.submitted);
      if (!submitted) return failure(STILL_PREPARING);
      const answer = await this.follow(submitted);
      answered = !signal.aborted;
      return attempt.isRepeat ? markedAsRepeat(answer) : answer;
    } finally {
      attempt.end({ answered });
    }
  }

  private beforeDeadline(submitted: Promise<Call>): Promise<Call | undefined> {
    let timer: NodeJS.Timeout;
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), (this.backend.waitSeconds + FIRST_WAIT_SECONDS) * 1000);
    });
    return Promise.race([submitted, late]).finally(() => clearTimeout(timer));
  }

  private async follow(first: Call): Promise<CallToolResult> {
    let call = first;
    if (!isFinal(call.status) && declaresTasksExtension(this.context))
      return { resultType: 'task', ...taskOf(call) } as unknown as CallToolResult;
    const slice = this.progressToken === undefined ? Infinity : PROGRESS_SECONDS;
    while (!isFinal(call.status) && !this.signal.aborted && Date.now() < this.deadline) {
      await this.report(call);
      const wait = Math.min(slice, 60, Math.max(0, this.deadline - Date.now()) / 1000);
      const halfway = Date.now() + wait * 500;
      call = await this.backend.get(call.id, wait, this.signal).catch((error) => {
        // The call outlives a server that has stopped, and the agent needs its id more than an error.
        if (SERVER_FAULTS.includes(this.backend.explain(error).code)) return call;
        throw error;
      });
      // A server that is stopping holds no request, so asking again would spin.
      if (Date.now() < halfway) break;
    }
    return answerFor(call);
  }

  private async report(call: Call): Promise<void> {
    const { progressToken } = this;
    if (progressToken === undefined) return;
    const git = this.backend.progressOf?.(call.id);
    const message = git ? `${git.phase}${git.percent === undefined ? '' : ` ${git.percent}%`}` : stateOf(call);
    // Git's percentages start again with each phase, while MCP's number must only rise.
    const params = { progressToken, progress: ++this.progress, message };
    await this.context.mcpReq.notify({ method: 'notifications/progress', params });
  }
}
