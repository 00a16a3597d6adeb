import type { Agent } from '../auth/agents';
import { messageOf, ToolError } from '../errors';
import { isStrict, ONE_PERSON, type Ruling } from '../rules/ruling';
import type { Plan } from '../tools/plan';
import type { Planned, Site, ToolRequest } from '../tools/toolbox';
import type { Gate } from './gate';
import type { CallRecord } from './record';
import type { Proposal } from './steps';

type Asked = Pick<CallRecord, 'agent' | 'tool' | 'actionClass' | 'repo' | 'undoOf'>;

/** The agent's call that an undo, or an undo of an undo, goes back to. */
async function undoneCall(gate: Gate, id: string): Promise<CallRecord> {
  const record = await gate.store.get(id);
  return record.undoOf ? undoneCall(gate, record.undoOf) : record;
}

/** The agent whose owner and standing matter to the call. */
export async function agentBehind(gate: Gate, call: Asked): Promise<Agent | undefined> {
  return gate.directory.agent(call.undoOf ? (await undoneCall(gate, call.undoOf)).agent : call.agent);
}

export async function rulingFor(gate: Gate, call: Asked, plan: Plan): Promise<Ruling> {
  const { agent, tool, actionClass, repo, undoOf } = call;
  if (!undoOf) return gate.policy.decide({ agent, tool, actionClass, repo: repo ?? '', plan });
  const undone = await undoneCall(gate, undoOf);
  const ruling = await rulingFor(gate, undone, undone.plan ?? plan);
  return ruling.effect === 'deny' || isStrict(ruling) ? ruling : ONE_PERSON;
}

export async function propose(gate: Gate, call: Asked, planned: Planned): Promise<Proposal> {
  const { plan, evidence } = await planned.describe();
  await gate.log.catchUp();
  const ruling = await rulingFor(gate, call, plan);
  const timeoutSeconds = ruling.timeoutSeconds ?? gate.limits.pendingTimeoutSeconds;
  return { plan, evidence, facts: planned.facts, ruling, timeoutSeconds };
}

/** What the toolbox needs to take up a recorded call again. */
export async function toolRequestOf(gate: Gate, record: CallRecord): Promise<[ToolRequest, Site]> {
  const { id: callId, tool, params, repo, lockKey } = record;
  if (!repo || !lockKey) throw new Error(`Call ${callId} was never planned`);
  const agent = record.undoOf ? undefined : await gate.directory.agent(record.agent);
  return [
    { callId, tool, params, requester: agent ?? { name: record.agent, maps: [] } },
    { repo, lockKey },
  ];
}

/** For what the toolbox threw: anything but a `ToolError` is a fault of ours or of the machine, and is logged. */
export function asToolError(gate: Gate, callId: string, error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  gate.logger.error({ err: error, callId }, 'a tool failed unexpectedly');
  return new ToolError('git-error', messageOf(error));
}
