import { useMutation, useQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { trpc } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { callPath } from '../../_ui/call-link';
import { Dialog, DialogActions } from '../../_ui/dialog';
import { FormError } from '../../_ui/notice';
import { LoadingState } from '../../_ui/states';
import { Untrusted } from '../../_ui/untrusted';
import { EvidenceView } from '../evidence/evidence-view';
import { Effects } from '../plan/effects';
import { Warnings } from '../plan/warnings';
import { useSettled } from './use-settled';

function ConfirmUndo({ busy, onConfirm }: { busy: boolean; onConfirm(): void }) {
  return (
    <Button variant="primary" icon={Undo2} disabled={!useSettled()} busy={busy} onClick={onConfirm}>
      Undo
    </Button>
  );
}

function UndoDialog({ id, onClose }: { id: string; onClose(): void }) {
  const router = useRouter();
  const preview = useQuery(trpc.calls.undoPlan.queryOptions({ id }, { gcTime: 0, refetchOnWindowFocus: false }));
  const undo = useMutation(
    trpc.calls.undo.mutationOptions({
      onSuccess: (call) => router.push(callPath(call.id)),
      onError: () => void preview.refetch(),
    }),
  );
  const plan = preview.error ? undefined : preview.data;
  return (
    <Dialog wide title="Undo this call" description={plan && <Untrusted text={plan.summary} />} onClose={onClose}>
      {preview.isPending && <LoadingState rows={2} />}
      {plan && (
        <>
          <Warnings warnings={plan.warnings} />
          <Effects plan={plan} />
          <EvidenceView evidence={plan.evidence} />
        </>
      )}
      <FormError error={preview.error ?? undo.error} />
      <DialogActions>
        {plan && (
          <ConfirmUndo
            key={plan.digest}
            busy={undo.isPending || undo.isSuccess}
            onConfirm={() => undo.mutate({ id, digest: plan.digest })}
          />
        )}
      </DialogActions>
    </Dialog>
  );
}

export function Undo({ id }: { id: string }) {
  const [previewing, setPreviewing] = useState(false);
  return (
    <>
      <Button icon={Undo2} onClick={() => setPreviewing(true)}>
        Undo…
      </Button>
      {previewing && <UndoDialog id={id} onClose={() => setPreviewing(false)} />}
    </>
  );
}
