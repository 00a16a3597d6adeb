import { useMutation } from '@tanstack/react-query';
import { Check, ShieldCheck } from 'lucide-react';
import type { CallError } from '../../server/calls/call';
import { useSession } from '../_data/session';
import { showError, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Card, Facts } from '../_ui/page-layout';
import { Untrusted } from '../_ui/untrusted';

/** Shows nothing when the repository was refused for its layout, which cannot be trusted away. */
export function TrustConfig({ callId, error: { key, value } }: { callId: string; error: CallError }) {
  const { isAdmin } = useSession();
  const trust = useMutation(trpc.repositories.trust.mutationOptions({ onError: showError }));
  if (typeof key !== 'string' || typeof value !== 'string') return null;
  return (
    <Card className="mt-2 mb-1 flex flex-col gap-3 p-3">
      <Facts
        entries={[
          ['Key', <Untrusted key="key" text={key} mono />],
          ['Value', <Untrusted key="value" text={value} mono />],
        ]}
      />
      {trust.isSuccess ? (
        <p role="status" className="flex items-center gap-1.5 font-medium text-success">
          <Check /> Trusted for this repository. The agent can ask again.
        </p>
      ) : (
        <div className="flex flex-wrap items-center gap-3">
          <p className="flex-1 basis-64 text-muted text-xs">
            The agent may have written this. Once it is trusted, git acts on it with the server’s credentials.
          </p>
          {isAdmin && (
            <Button icon={ShieldCheck} busy={trust.isPending} onClick={() => trust.mutate({ callId })}>
              Trust this key and value
            </Button>
          )}
        </div>
      )}
    </Card>
  );
}
