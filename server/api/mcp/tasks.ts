import type { DetailedTask, TaskStore } from '@modelcontextprotocol/server/ext/tasks';
import type { Call } from '../../calls/call';
import { isFinal } from '../../calls/status';
import { answerFor, stateOf } from './answers';
import type { Backend } from './backend';

/** A poll is held this long, so the result goes out the moment there is one. */
const HELD_SECONDS = 2;
const POLL_MS = 100;

/** A task is a view of a call and has its id, so it outlives a restart as the call does. */
export function taskOf(call: Call): DetailedTask {
  const task = {
    taskId: call.id,
    createdAt: call.createdAt,
    lastUpdatedAt: call.finishedAt ?? call.decidedAt ?? call.createdAt,
    ttlMs: null,
    pollIntervalMs: POLL_MS,
  };
  if (!isFinal(call.status)) return { ...task, status: 'working', statusMessage: stateOf(call) };
  if (call.status === 'cancelled') return { ...task, status: 'cancelled' };
  // "failed" is for faults of the protocol. A denial is a tool result with isError.
  return { ...task, status: 'completed', result: answerFor(call) };
}

export function taskStore(backend: Backend): TaskStore {
  /** Undefined for a refusal with one of these codes. */
  const unless = (codes: string[], reply: Promise<Call>) =>
    reply.catch((thrown) => {
      const { code, message } = backend.explain(thrown);
      if (!codes.includes(code)) throw new Error(message);
    });
  const find = (id: string, wait: number) =>
    unless(['not-found', 'invalid-params'], backend.get(id, wait, new AbortController().signal));

  return {
    create: () => Promise.reject(new Error('A task is made by submitting a call.')),
    async get(id) {
      const call = await find(id, HELD_SECONDS);
      return call ? taskOf(call) : undefined;
    },
    update: async (id) => Boolean(await find(id, 0)),
    async cancel(id) {
      if (!(await find(id, 0))) return false;
      await unless(['already-decided'], backend.cancel(id));
      return true;
    },
  };
}
