import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Call } from '../../../server/calls/call';
import { trpc } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { headlineOf } from '../../_ui/call-link';
import { Dialog, DialogActions } from '../../_ui/dialog';
import { Field, Form, Input } from '../../_ui/form';
import { KeyHint } from '../../_ui/kbd';
import { FormError } from '../../_ui/notice';
import { Untrusted } from '../../_ui/untrusted';
import { useKey } from '../../_ui/use-key';

export function ReasonField() {
  return (
    <Field label="Reason" hint="Optional. The agent is told, so say what to do instead.">
      <Input name="reason" autoComplete="off" />
    </Field>
  );
}

export function Deny({ call, onAnswer }: { call: Call; onAnswer(call: Call): void }) {
  const [asking, setAsking] = useState(false);
  const deny = useMutation(trpc.calls.deny.mutationOptions({ onSuccess: onAnswer }));
  useKey('d', () => setAsking(true));
  return (
    <>
      <Button className="max-sm:flex-1" onClick={() => setAsking(true)}>
        Deny
        <KeyHint>D</KeyHint>
      </Button>
      {asking && (
        <Dialog
          title="Deny this call"
          description={<Untrusted text={headlineOf(call)} />}
          onClose={() => setAsking(false)}
        >
          <Form onSubmit={(field) => deny.mutate({ id: call.id, reason: field('reason').trim() || undefined })}>
            <ReasonField />
            <FormError error={deny.error} />
            <DialogActions>
              <Button type="submit" variant="danger" busy={deny.isPending}>
                Deny
              </Button>
            </DialogActions>
          </Form>
        </Dialog>
      )}
    </>
  );
}
