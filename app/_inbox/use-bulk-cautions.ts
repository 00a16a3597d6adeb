import { useQuery } from '@tanstack/react-query';
import type { Call } from '../../server/calls/call';
import type { EvidenceSection } from '../../server/tools/plan';
import { client } from '../_data/trpc';

const AT_ONCE = 4;

const isCut = (section: EvidenceSection) =>
  (section.kind === 'files' ? section.files : section.commits).length < section.total;

async function cautionsOf({ id, plan }: Call, signal: AbortSignal): Promise<string> {
  const { remoteIsNew, deniedBefore, agentWaiting } = await client.calls.detail.query({ id }, { signal });
  const evidence = (plan && (await client.calls.evidence.query({ id, digest: plan.digest }, { signal }))) ?? [];
  const files = evidence.flatMap((section) => (section.kind === 'files' ? section.files : []));
  return [
    remoteIsNew && 'New remote',
    deniedBefore && 'Denied before',
    files.some(({ truncated }) => truncated) && 'A diff is cut',
    files.some(({ binary }) => binary) && 'Binary file',
    evidence.some(isCut) && 'A list is cut',
    agentWaiting === false && 'The agent has stopped waiting',
  ]
    .filter(Boolean)
    .join(' · ');
}

/** What each call's own page would caution against, by the call's id, so that a bulk approval skips none of it. */
export const useBulkCautions = (calls: Call[], enabled: boolean) =>
  useQuery({
    queryKey: ['bulk-cautions'],
    enabled,
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
    async queryFn({ signal }) {
      const cautions = new Map<string, string>();
      for (let start = 0; start < calls.length; start += AT_ONCE) {
        const batch = calls.slice(start, start + AT_ONCE);
        await Promise.all(batch.map(async (call) => cautions.set(call.id, await cautionsOf(call, signal))));
      }
      return cautions;
    },
  });
