import { useMutation, useQuery } from '@tanstack/react-query';
import { Shield, ShieldAlert, ShieldCheck } from 'lucide-react';
import { useLiveRefresh } from '../../_data/live';
import { showError, trpc } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { Notice } from '../../_ui/notice';
import { LoadFailure } from '../../_ui/states';
import { Time } from '../../_ui/time';
import { Untrusted } from '../../_ui/untrusted';

const LOOKS = {
  unknown: { tone: 'neutral', icon: Shield, title: 'The log has not been verified here yet' },
  passed: { tone: 'success', quiet: true, icon: ShieldCheck, title: 'The log passed its last verification' },
  failed: { tone: 'danger', icon: ShieldAlert, title: 'The log fails verification' },
} as const;

export function Verification() {
  const query = useQuery(trpc.audit.state.queryOptions());
  const { data: state, refetch } = query;
  const verify = useMutation(trpc.audit.verify.mutationOptions({ onError: showError, onSettled: () => refetch() }));
  useLiveRefresh(trpc.audit.state.queryFilter(), ({ event }) => event.type.startsWith('log.'));
  if (query.error) return <LoadFailure what="The last verification" query={query} />;
  if (!state) return <div className="h-14 shrink-0 rounded-lg border bg-subtle" />;

  const { last, unsigned, hasKey, isRunning } = state;
  const fault = last?.fault?.message ?? (hasKey ? unsigned : null);
  const button = (
    <Button size="sm" busy={verify.isPending || isRunning} onClick={() => verify.mutate()}>
      Verify now
    </Button>
  );
  return (
    <Notice {...LOOKS[fault ? 'failed' : last ? 'passed' : 'unknown']} role="status" action={button}>
      {fault && <Untrusted text={fault} className="block" />}
      {last && (last.fault || !fault) && (
        <p className="text-muted">
          Checked <Time at={last.at} /> by <Untrusted text={last.by} />
          {last.summary ? `: ${last.summary}` : '.'}
        </p>
      )}
      {!last && !fault && <p className="text-muted">This holds every event and call against the signed checkpoints.</p>}
      {[...(last?.notes ?? []), ...(!hasKey && unsigned ? [unsigned] : [])].map((note) => (
        <Untrusted key={note} text={note} className="block text-muted" />
      ))}
    </Notice>
  );
}
