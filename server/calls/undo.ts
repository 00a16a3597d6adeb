import { randomUUID } from 'node:crypto';
import { actorOf, type Person } from '../auth/principal';
import { Refusal } from '../errors';
import type { Site, ToolRequest } from '../tools/toolbox';
import { admit } from './admission';
import type { Gate } from './gate';
import { agentBehind, asToolError } from './planning';
import type { CallRecord } from './record';
import type { Runner } from './runner';
import { decisionBy } from './steps';

/** A failed call may have done part of its work, as a merge that conflicts does; the undo's plan finds out. */
const MAY_HAVE_RUN = ['succeeded', 'failed', 'interrupted'];

async function undoRequest(gate: Gate, person: Person, id: string): Promise<[ToolRequest, Site, CallRecord]> {
  const undone = await gate.store.get(id);
  const { repo, lockKey, status, node } = undone;
  if (!MAY_HAVE_RUN.includes(status))
    throw new Refusal('not-undoable', `The call is ${status}, so there is nothing to undo.`);
  if (!undone.plan?.undoable || !repo || !lockKey)
    throw new Refusal('not-undoable', `This ${undone.tool} call has no undo.`);
  if (!gate.isOwn(node))
    throw new Refusal('not-undoable', `The files are on host ${node}. Undo the call from that host's console.`);
  const requester = { name: person.email, maps: [] };
  return [{ callId: randomUUID(), tool: 'undo', params: { callId: id }, requester }, { repo, lockKey }, undone];
}

export async function previewUndo(gate: Gate, person: Person, id: string) {
  const [request, site] = await undoRequest(gate, person, id);
  try {
    const planned = await gate.toolbox.plan(request, site);
    const { plan, evidence } = await planned.describe().finally(() => void planned.release());
    return { ...plan, evidence };
  } catch (error) {
    const { code, message } = asToolError(gate, id, error);
    throw new Refusal(code === 'undo-conflict' ? code : 'not-undoable', message);
  }
}

/** The request is the operator's approval, of the plan with `digest` if one is named. */
export async function undo(gate: Gate, runner: Runner, person: Person, input: { id: string; digest?: string }) {
  const [request, site, undone] = await undoRequest(gate, person, input.id);
  const isOwner = (await agentBehind(gate, undone))?.owner === person.email;
  return admit(
    gate,
    runner,
    {
      request,
      actor: actorOf(person),
      fields: { agent: person.email, actionClass: 'vcs.write', undoOf: undone.id },
      review({ plan: { digest }, ruling }) {
        if (input.digest && input.digest !== digest) {
          throw new Refusal('plan-changed', 'What the undo would do has changed since the preview. Review it again.');
        }
        if (ruling.effect === 'deny' || (ruling.notOwner && isOwner)) return undefined;
        return (now) => [decisionBy(person, { verdict: 'approve', digest }, now)];
      },
    },
    site,
  );
}
