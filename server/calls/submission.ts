import { randomUUID } from 'node:crypto';
import type { Agent } from '../auth/agents';
import { actorOf } from '../auth/principal';
import { Refusal, ToolError } from '../errors';
import { hashOf, type JsonObject } from '../json';
import { redactJson } from '../redact';
import { parseParams } from '../tools/params';
import { isToolName, tools } from '../tools/registry';
import type { Site } from '../tools/toolbox';
import { admit, type Candidate, recordFailure } from './admission';
import { Allowance } from './allowance';
import type { Gate } from './gate';
import { findByKey, type KeyedCall, keepKey, requireSameBody } from './keys';
import { type CallRecord, textsIn } from './record';
import type { Runner } from './runner';

export interface Submission {
  tool: string;
  params: JsonObject;
  repo?: string;
  intent?: string;
  hooksRun?: string[];
  idempotencyKey?: string;
  joinUnfinished?: boolean;
}

/** Takes agents' calls in, so that asking twice for one thing makes one call. */
export class Submissions {
  /** Submissions that are not on disk yet. */
  private readonly byKey = new Map<string, Promise<KeyedCall>>();
  private readonly byFingerprint = new Map<string, Promise<CallRecord>>();
  private readonly allowance: Allowance;

  constructor(
    private readonly gate: Gate,
    private readonly runner: Runner,
  ) {
    this.allowance = new Allowance(gate);
  }

  async submit(agent: Agent, submission: Submission): Promise<CallRecord> {
    const { log } = this.gate;
    const candidate = candidateOf(agent, submission);
    const { idempotency } = candidate.fields;
    if (!idempotency) return this.take(agent, candidate, submission);
    const takeAndKeep = async () => keepKey(log, idempotency, await this.take(agent, candidate, submission));
    const keyed = await once(
      this.byKey,
      idempotency.key,
      async () =>
        (await findByKey(log, idempotency.key)) ??
        // Another host may record the same key first.
        takeAndKeep().catch(async (error) => (await findByKey(log, idempotency.key)) ?? Promise.reject(error)),
    );
    return requireSameBody(keyed, idempotency);
  }

  private async take(agent: Agent, candidate: Candidate, { repo, joinUnfinished }: Submission): Promise<CallRecord> {
    const { gate } = this;
    const { request, fields, objection } = candidate;
    const storable = objection ? redactJson(request.params) : request.params;
    const isRead = fields.actionClass === 'vcs.read';
    await this.allowance.spend(agent.name, Buffer.byteLength(JSON.stringify([request.params, fields.intent])));
    let site: Site;
    try {
      site = await gate.toolbox.locate(request, await this.repoFor(agent, request.tool, repo));
    } catch (error) {
      return recordFailure(gate, candidate, error);
    }
    const fingerprint = hashOf([agent.id, gate.node, request.tool, storable, site.repo]);
    const create = () =>
      this.allowance.withRoom(agent.name, () =>
        admit(gate, this.runner, { ...candidate, fields: { ...fields, fingerprint } }, site),
      );
    if (fields.idempotency && !joinUnfinished) return create();
    const twin = gate.open.identicalTo(fingerprint);
    // A read that has begun may not show what the agent has done since.
    if (twin && !(isRead && twin.status === 'running')) return gate.store.get(twin.id);
    return isRead ? create() : once(this.byFingerprint, fingerprint, create);
  }

  private async repoFor(agent: Agent, tool: string, given: string | undefined) {
    if (tool === 'git_clone') return undefined;
    if (given) return { path: given, known: false };
    const row = agent.repo
      ? undefined
      : await this.gate.log.queries.agent.findUnique({ where: { id: agent.id }, select: { lastCloned: true } });
    const path = agent.repo ?? row?.lastCloned;
    return path ? { path, known: true } : undefined;
  }
}

function once<Value>(underWay: Map<string, Promise<Value>>, key: string, start: () => Promise<Value>): Promise<Value> {
  const value = underWay.get(key) ?? start().finally(() => underWay.delete(key));
  underWay.set(key, value);
  return value;
}

function candidateOf(agent: Agent, submission: Submission): Candidate {
  const { tool, repo, intent, hooksRun, idempotencyKey } = submission;
  if (!isToolName(tool)) {
    throw new Refusal(
      'unknown-tool',
      `There is no tool "${tool.slice(0, 80)}". The tools are ${Object.keys(tools).join(', ')}.`,
    );
  }
  const params = parseParams(tool, tools[tool].params, submission.params);
  // Such text cannot reach git as it was sent, and RFC 8785 has no form for it.
  if (!textsIn([params, repo, intent, hooksRun]).every((text) => text.isWellFormed())) {
    throw new Refusal('invalid-params', 'The request holds text that is not valid Unicode (a lone surrogate).');
  }
  const storable = redactJson(params);
  const idempotency = idempotencyKey
    ? { key: hashOf([agent.id, idempotencyKey]), bodyHash: hashOf(redactJson({ tool, params, repo, intent })) }
    : undefined;
  // Only redacted parameters are stored, and a call must run exactly as it is stored.
  const objection =
    JSON.stringify(storable) === JSON.stringify(params)
      ? undefined
      : new ToolError('invalid-params', 'A parameter holds what looks like a credential. Take it out and ask again.');
  return {
    request: { callId: randomUUID(), tool, params, requester: agent },
    actor: actorOf(agent),
    fields: { agent: agent.name, actionClass: tools[tool].actionClass, intent, hooksRun, idempotency },
    objection,
  };
}
