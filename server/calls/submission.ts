import { randomUUID } from 'node:crypto';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import type { Agent } from '../auth/agents';
import { actorOf } from '../auth/principal';
import { Refusal, ToolError } from '../errors';
import { hashOf, type JsonObject } from '../json';
import { redactJson } from '../redact';
import { parseParams } from '../tools/params';
import { isToolName, tools } from '../tools/registry';
import type { Site } from '../tools/toolbox';
import { admit, type Candidate, recordFailure } from './admission';
import type { Gate } from './gate';
import { type CallRecord, recordOf, textsIn } from './record';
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
  /** Submissions that are not on disk yet, by idempotency key or fingerprint. */
  private readonly arriving = new Map<string, Promise<CallRecord>>();
  private readonly arrivingByAgent = new Map<string, number>();
  private readonly reads;

  constructor(
    private readonly gate: Gate,
    private readonly runner: Runner,
  ) {
    this.reads = new RateLimiterMemory({ points: gate.limits.maxReadsPerMinute, duration: 60 });
  }

  async submit(agent: Agent, submission: Submission): Promise<CallRecord> {
    const candidate = candidateOf(agent, submission);
    const { idempotency } = candidate.fields;
    if (!idempotency) return this.take(agent, candidate, submission);
    const record = await this.once(idempotency.key, async () => {
      const earlier = await this.findByKey(idempotency.key);
      if (earlier) return earlier;
      // Another host may record the same key first.
      return this.take(agent, candidate, submission).catch(
        async (error) => (await this.findByKey(idempotency.key)) ?? Promise.reject(error),
      );
    });
    if (record.idempotency?.key !== idempotency.key || record.idempotency.bodyHash === idempotency.bodyHash)
      return record;
    throw new Refusal(
      'idempotency-conflict',
      `That Idempotency-Key was used for another request (call ${record.id}). Use a new key.`,
    );
  }

  private async take(agent: Agent, candidate: Candidate, { repo, joinUnfinished }: Submission): Promise<CallRecord> {
    const { gate } = this;
    const { request, fields } = candidate;
    const isRead = fields.actionClass === 'vcs.read';
    if (isRead) await this.countRead(agent);
    let site: Site;
    try {
      site = await gate.toolbox.locate(request, await this.repoFor(agent, request.tool, repo));
    } catch (error) {
      return recordFailure(gate, candidate, error);
    }
    const fingerprint = hashOf([agent.id, gate.node, request.tool, redactJson(request.params), site.repo]);
    const create = () =>
      this.withinLimit(agent, () =>
        admit(gate, this.runner, { ...candidate, fields: { ...fields, fingerprint } }, site),
      );
    if (fields.idempotency && !joinUnfinished) return create();
    const twin = gate.open.identicalTo(fingerprint);
    // A read that has begun may not show what the agent has done since.
    if (twin && !(isRead && twin.status === 'running')) return gate.store.get(twin.id);
    return isRead ? create() : this.once(fingerprint, create);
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

  private once(key: string, create: () => Promise<CallRecord>): Promise<CallRecord> {
    const record = this.arriving.get(key) ?? create().finally(() => this.arriving.delete(key));
    this.arriving.set(key, record);
    return record;
  }

  private async findByKey(idempotencyKey: string): Promise<CallRecord | undefined> {
    const row = await this.gate.log.queries.call.findUnique({ where: { idempotencyKey }, select: { state: true } });
    return row ? recordOf(row) : undefined;
  }

  private async withinLimit({ name }: Agent, create: () => Promise<CallRecord>): Promise<CallRecord> {
    const arriving = () => this.arrivingByAgent.get(name) ?? 0;
    const limit = this.gate.limits.maxUnfinishedCalls;
    if (this.gate.open.countOf(name) + arriving() >= limit) {
      const message = `You have ${limit} unfinished calls, which is the limit (max-unfinished-calls). Wait for some, or cancel them.`;
      throw new Refusal('too-many-requests', message, 10);
    }
    this.arrivingByAgent.set(name, arriving() + 1);
    return create().finally(() => this.arrivingByAgent.set(name, arriving() - 1));
  }

  private async countRead({ name }: Agent): Promise<void> {
    await this.reads.consume(name).catch(({ msBeforeNext }: RateLimiterRes) => {
      const message = `More than ${this.gate.limits.maxReadsPerMinute} reads in a minute (max-reads-per-minute). Slow down.`;
      throw new Refusal('too-many-requests', message, Math.ceil(msBeforeNext / 1000));
    });
  }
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
