import { useMutation, useQuery } from '@tanstack/react-query';
import { useSession } from '../../_data/session';
import { trpc } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { Dialog, DialogActions } from '../../_ui/dialog';
import { Field, Form, Input, Select } from '../../_ui/form';
import { revealInvisible } from '../../_ui/invisible';
import { FormError } from '../../_ui/notice';
import { LoadFailure } from '../../_ui/states';
import { Untrusted } from '../../_ui/untrusted';
import type { IssuedToken } from './token-dialog';

interface NewAgentDialogProps {
  workspaces: string[];
  onCreated(token: IssuedToken): void;
  onClose(): void;
}

export function NewAgentDialog({ workspaces, onCreated, onClose }: NewAgentDialogProps) {
  const { user } = useSession();
  const people = useQuery(trpc.people.list.queryOptions());
  const others = people.data?.items.filter(({ email, state }) => email !== user.email && state !== 'disabled') ?? [];
  const create = useMutation(
    trpc.agents.create.mutationOptions({ onSuccess: ({ token }, { name }) => onCreated({ name, token }) }),
  );
  function submit(field: (name: string) => string) {
    const folder = (name: string) => field(name).trim() || undefined;
    create.mutate({ name: field('name').trim(), owner: field('owner'), root: folder('root'), repo: folder('repo') });
  }
  return (
    <Dialog title="New agent" onClose={onClose}>
      <Form onSubmit={submit}>
        <Field label="Name" hint="Shown on every call it makes.">
          <Input name="name" placeholder="claude-code" autoComplete="off" autoCapitalize="none" required />
        </Field>
        <Field label="Owner" hint="Whoever runs it. A rule can keep them from approving its calls.">
          <Select name="owner">
            {[user, ...others].map(({ email }) => (
              <option key={email} value={email}>
                {revealInvisible(email)}
              </option>
            ))}
          </Select>
        </Field>
        <LoadFailure what="The list of people" query={people} />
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
