import { useMutation } from '@tanstack/react-query';
import { trpc } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { Dialog, DialogActions } from '../../_ui/dialog';
import { Field, Form, Input } from '../../_ui/form';
import { FormError } from '../../_ui/notice';
import { Untrusted } from '../../_ui/untrusted';
import type { IssuedToken } from './token-dialog';

interface NewAgentDialogProps {
  workspaces: string[];
  onCreated(token: IssuedToken): void;
  onClose(): void;
}

export function NewAgentDialog({ workspaces, onCreated, onClose }: NewAgentDialogProps) {
  const create = useMutation(
    trpc.agents.create.mutationOptions({ onSuccess: ({ token }, { name }) => onCreated({ name, token }) }),
  );
  function submit(field: (name: string) => string) {
    const folder = (name: string) => field(name).trim() || undefined;
    create.mutate({ name: field('name').trim(), root: folder('root'), repo: folder('repo') });
  }
  return (
    <Dialog title="New agent" onClose={onClose}>
      <Form onSubmit={submit}>
        <Field label="Name" hint="Shown on every call it makes.">
          <Input name="name" placeholder="claude-code" autoComplete="off" autoCapitalize="none" required />
        </Field>
        <Field
          label="Root folder"
          hint={<Untrusted text={`Optional. Without one it may work anywhere in ${workspaces.join(', ')}.`} />}
        >
          <Input name="root" autoComplete="off" autoCapitalize="none" />
        </Field>
        <Field label="Default repository" hint="Optional. For calls that name none; otherwise the one it last cloned.">
          <Input name="repo" autoComplete="off" autoCapitalize="none" />
        </Field>
        <FormError error={create.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={create.isPending}>
            Create agent
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
