import { useMutation } from '@tanstack/react-query';
import { Check, MessageSquarePlus } from 'lucide-react';
import { useRef, useState } from 'react';
import type { Call } from '../../../server/calls/call';
import type { Plan } from '../../../server/tools/plan';
import { showError, trpc } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { Dialog, DialogActions } from '../../_ui/dialog';
import { Field, Form, Input } from '../../_ui/form';
import { KeyHint } from '../../_ui/kbd';
import { Untrusted } from '../../_ui/untrusted';
import { useKey } from '../../_ui/use-key';
import { useSettled } from './use-settled';

interface ApproveProps {
  call: Call;
  plan: Plan;
  /** The evidence and the cautions are on screen. */
  shown: boolean;
  onAnswer(call: Call): void;
}

/** Must be keyed by the plan's digest: a new plan then gets a new button, unfocused, unpressed and inert at first. */
export function Approve({ call, plan, shown, onAnswer }: ApproveProps) {
  const settled = useSettled(shown);
  const button = useRef<HTMLButtonElement>(null);
  const [commenting, setCommenting] = useState(false);
  const approve = useMutation(trpc.calls.approve.mutationOptions({ onSuccess: onAnswer, onError: showError }));
  const send = (comment?: string) => approve.mutate({ id: call.id, digest: plan.digest, comment });
  const variant = call.risk === 'high' ? 'danger' : 'primary';
  useKey('a', () => button.current?.focus(), { enabled: settled });

  return (
    <>
      <Button
        variant="ghost"
        icon={MessageSquarePlus}
        aria-label="Add a comment"
        className="-order-1"
        disabled={!settled}
        onClick={() => setCommenting(true)}
      />
      <Button
        ref={button}
        variant={variant}
        icon={Check}
        className="group focus:outline-2 focus:outline-accent focus:outline-offset-2 max-sm:flex-1 sm:w-36"
        disabled={!settled}
        busy={approve.isPending}
        onClick={() => send()}
        onKeyDown={(event) => {
          if (event.repeat) event.preventDefault();
          if (event.key === 'Escape') event.currentTarget.blur();
        }}
      >
        Approve
        <KeyHint>
          <span className="group-focus:hidden">A</span>
          <span className="hidden group-focus:inline">Enter</span>
        </KeyHint>
      </Button>
      {commenting && (
        <Dialog
          title="Approve with a comment"
          description={<Untrusted text={plan.summary} />}
          onClose={() => setCommenting(false)}
        >
          <Form onSubmit={(field) => send(field('comment').trim() || undefined)}>
            <Field label="Comment" hint="It is kept in the audit log.">
              <Input name="comment" autoComplete="off" />
            </Field>
            <DialogActions>
              <Button type="submit" variant={variant} busy={approve.isPending}>
                Approve
              </Button>
            </DialogActions>
          </Form>
        </Dialog>
      )}
    </>
  );
}
