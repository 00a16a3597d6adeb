import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { FormError } from './notice';

interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered, so its state starts afresh each time. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps) {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 animate-appear bg-scrim" />
        <Radix.Content
          {...(!description && { 'aria-describedby': undefined })}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          // A key still held from opening the dialog must not answer it.
          onKeyDownCapture={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
          className={clsx(
            'fixed inset-x-3 top-[8dvh] z-40 mx-auto flex max-h-[84dvh] animate-appear flex-col gap-4 overflow-y-auto rounded-xl border bg-surface p-5 shadow-overlay outline-none *:shrink-0',
            wide ? 'max-w-3xl' : 'max-w-md',
          )}
        >
          <div className="pr-8">
            <Radix.Title className="wrap-anywhere font-semibold text-[15px]">{title}</Radix.Title>
            {description && <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>}
          </div>
          {children}
          <Radix.Close asChild>
            <Button variant="ghost" size="sm" icon={X} aria-label="Close" className="absolute top-4 right-4" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Cancel, followed by the dialog's own buttons. */
export function DialogActions({ children }: { children: ReactNode }) {
  return (
    <div className="sticky -bottom-5 z-2 -mx-5 -mb-5 flex flex-wrap justify-end gap-2 border-t bg-subtle px-5 py-3">
      <Radix.Close asChild>
        <Button>Cancel</Button>
      </Radix.Close>
      {children}
    </div>
  );
}

interface ConfirmDialogProps extends Omit<DialogProps, 'children'> {
  confirm: string;
  mutation: { isPending: boolean; error: { message: string } | null };
  onConfirm(): void;
  children?: ReactNode;
}

/** Asks before something that is hard to take back. */
export function ConfirmDialog({ confirm, mutation, onConfirm, children, ...dialog }: ConfirmDialogProps) {
  return (
    <Dialog {...dialog}>
      {children}
      <FormError error={mutation.error} />
      <DialogActions>
        <Button variant="danger" busy={mutation.isPending} onClick={onConfirm}>
          {confirm}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
