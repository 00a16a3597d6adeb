import type { Agent } from '../auth/agents';
import { isDangerous } from '../tools/plan';
import type { Call } from './call';
import type { CallRecord } from './record';

/** What really moved, where the result says so; else what the plan said would. */
export function targetOf({ plan, result }: CallRecord): Pick<Call, 'branch' | 'remote' | 'oldCommit' | 'newCommit'> {
  const commit = (field: 'oldCommit' | 'newCommit') =>
    (result && field in result ? (result[field] as string | null) : plan?.[field]) ?? null;
  return {
    branch: plan?.branch ?? null,
    remote: plan?.remote ?? null,
    oldCommit: commit('oldCommit'),
    newCommit: commit('newCommit'),
  };
}

function riskOf({ actionClass, plan }: CallRecord): Call['risk'] {
  if (actionClass === 'vcs.read') return 'low';
  return plan && isDangerous(plan) ? 'high' : 'medium';
}

export function present(record: CallRecord, publicUrl: string): Call {
  const {
    seq,
    lockKey,
    facts,
    evidenceHash,
    outputHash,
    returned,
    fingerprint,
    idempotency,
    stopRequestedBy,
    ...shown
  } = record;
  return { ...shown, ...targetOf(record), risk: riskOf(record), url: `${publicUrl}/calls/${record.id}` };
}

const PATH_END = `(?=$|[/\\s'"\`),:;]|\\.(?:\\s|$))`;
const PATH_START = `(?<=^|[\\s'"\`(=]|file://)`;
/** Fields that speak of places. A diff or a file's content is left as it is. */
const PLACE_FIELDS = new Set(['repo', 'path', 'url', 'message', 'summary', 'command']);

/** Puts the paths in a call as an agent in a container knows them. */
export function inAgentPaths(call: Call, { maps }: Agent): Call {
  if (maps.length === 0) return call;
  const trimmed = (path: string) => path.replace(/\/+$/, '');
  const agentPaths = new Map(maps.map((map) => [trimmed(map.serverPath), trimmed(map.agentPath)]));
  const longestFirst = [...agentPaths.keys()].sort((a, b) => b.length - a.length);
  const choices = longestFirst.map((path) => path.replace(/[^\w/]/g, '\\$&')).join('|');
  const serverPath = new RegExp(`${PATH_START}(?:${choices})${PATH_END}`, 'g');
  const { repo, plan, previousPlan, error, result } = call;
  const places = { repo, plan, previousPlan, error, result: call.actionClass === 'vcs.read' ? null : result };
  const translated = JSON.parse(JSON.stringify(places), (key, value) =>
    typeof value === 'string' && PLACE_FIELDS.has(key)
      ? value.replace(serverPath, (path) => agentPaths.get(path) || '/')
      : value,
  );
  return { ...call, ...translated, result: translated.result ?? result };
}
