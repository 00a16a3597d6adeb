import type { AnyTRPCProcedure } from '@trpc/server';
import { LRUCache } from 'lru-cache';
import type { Agent } from '../../auth/agents';
import type { Call } from '../../calls/call';
import type { Context } from '../context';
import { bodyOf, refusalOf } from '../refusals';
import { callsRouter } from '../routers/calls';
import type { Backend } from './backend';
import { Unanswered } from './unanswered';

const unansweredByAgent = new LRUCache<string, Unanswered>({ max: 10_000, memoMethod: () => new Unanswered() });

/** The call procedures of this process, as the agent that sent the request. */
export function localBackend(context: Context, agent: Agent): Backend {
  const { limits, activity } = context.services;
  const invoke = (name: 'submit' | 'get' | 'cancel', input: object, signal?: AbortSignal): Promise<Call> => {
    const procedure: AnyTRPCProcedure = callsRouter[name];
    const { type } = procedure._def;
    return procedure({
      ctx: context,
      path: `calls.${name}`,
      type,
      getRawInput: async () => input,
      signal,
      batchIndex: 0,
    });
  };
  return {
    waitSeconds: limits.mcpWaitSeconds,
    unanswered: unansweredByAgent.memo(agent.id),
    submit: (request, wait) => invoke('submit', { ...request, wait }),
    get: (id, wait, signal) => invoke('get', { id, wait }, signal),
    cancel: (id) => invoke('cancel', { id }),
    progressOf: (id) => activity.progressOf(id),
    explain: (error) => bodyOf(refusalOf(error)),
  };
}
