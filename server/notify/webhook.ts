import type { Call } from '../calls/call';
import { type Format, reasonFor, shortened } from './format';

const envelope = (type: string, data: object) => ({ type, timestamp: new Date().toISOString(), data });

/** Without the agent's parameters and intent, and without the digest: whoever approves must fetch the plan. */
function briefOf(call: Call) {
  const { id, url, agent, tool, actionClass, risk, repo, branch, remote, expiresAt, plan } = call;
  return {
    ...{ id, url, agent, tool, actionClass, risk, repo, branch, remote, expiresAt },
    reason: reasonFor(call),
    summary: shortened(plan?.summary ?? tool, 500),
    warnings: [...new Set(plan?.warnings.map(({ code }) => code))],
  };
}

export const webhook: Format = {
  quietMs: 1000,
  callsPerMessage: 25,
  listsEveryCall: true,
  pending: (calls) => envelope('calls.pending', { calls: calls.map(briefOf) }),
  test: (publicUrl) => envelope('channel.test', { url: publicUrl }),
  checkpoint: (checkpoint) => envelope('audit.checkpoint', checkpoint),
};
