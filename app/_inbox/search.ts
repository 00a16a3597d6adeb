import type { Call } from '../../server/calls/call';

/** Every word must occur, in any case, in something that the call shows. */
export function matchesSearch(call: Call, search: string): boolean {
  if (!search) return true;
  const { plan, tool, agent, repo, branch, remote, intent, actionClass, risk } = call;
  const text = [plan?.summary, tool, agent, repo, branch, remote, intent, actionClass, risk].join('\n').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
