import { useMutation } from '@tanstack/react-query';
import { Ban, Ellipsis, Link2, Trash2, UserCheck, UserCog } from 'lucide-react';
import { useState } from 'react';
import type { ListedPerson } from '../../server/auth/people';
import type { Role } from '../../server/auth/roles';
import { queryClient, showError, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { ConfirmDialog, Dialog, DialogActions } from '../_ui/dialog';
import { Form } from '../_ui/form';
import { Menu, MenuItem } from '../_ui/menu';
import { FormError } from '../_ui/notice';
import { RoleField } from './role-field';
import { SecretDialog } from './secret-dialog';

interface PersonDialogProps {
  person: ListedPerson;
  onClose(): void;
}

export function LinkDialog({
  email,
  invited,
  url,
  onClose,
}: {
  email: string;
  invited: boolean;
  url: string;
  onClose(): void;
}) {
  return (
    <SecretDialog
      title={`${invited ? 'Invitation' : 'Password link'} for ${email}`}
      description={`Send them this link yourself. It works once, for ${invited ? '7 days' : 'a day'}, and is not shown again.`}
      label="link"
      secret={url}
      onClose={onClose}
    />
  );
}

function RoleDialog({ person: { email, role }, onClose }: PersonDialogProps) {
  function onSuccess() {
    // It may have been the admin's own.
    void queryClient.invalidateQueries(trpc.auth.state.pathFilter());
    onClose();
  }
  const change = useMutation(trpc.people.changeRole.mutationOptions({ onSuccess }));
  return (
    <Dialog title={`Role of ${email}`} onClose={onClose}>
      <Form onSubmit={(field) => change.mutate({ email, role: field('role') as Role })}>
        <RoleField initial={role ?? 'auditor'} />
        <FormError error={change.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={change.isPending}>
            Change role
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function DisableDialog({ person: { email }, onClose }: PersonDialogProps) {
  const disable = useMutation(trpc.people.disable.mutationOptions({ onSuccess: onClose }));
  return (
    <ConfirmDialog
      title={`Disable ${email}?`}
      description="They are signed out at once and their tokens end. Their approvals of calls that have not started no longer count."
      confirm="Disable"
      mutation={disable}
      onConfirm={() => disable.mutate({ email })}
      onClose={onClose}
    />
  );
}

function RemoveDialog({ person: { email, sso }, onClose }: PersonDialogProps) {
  const remove = useMutation(trpc.people.remove.mutationOptions({ onSuccess: onClose }));
  const comeback = sso
    ? ' Single sign-on lets them back in while they are in a group; to prevent that, disable them.'
    : '';
  return (
    <ConfirmDialog
      title={`Remove ${email}?`}
      description={`Their account, tokens and links end. The audit log keeps what they did.${comeback}`}
      confirm="Remove"
      mutation={remove}
      onConfirm={() => remove.mutate({ email })}
      onClose={onClose}
    />
  );
}

const DIALOGS = { role: RoleDialog, disable: DisableDialog, remove: RemoveDialog };

export function PersonActions({ person }: { person: ListedPerson }) {
  const { email, state, sso } = person;
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const link = useMutation(trpc.people.newLink.mutationOptions({ onError: showError }));
  const enable = useMutation(trpc.people.enable.mutationOptions({ onError: showError }));
  const OpenDialog = open && DIALOGS[open];
  return (
    <>
      <Menu trigger={<Button variant="ghost" size="sm" icon={Ellipsis} aria-label={`Actions for ${email}`} />}>
        {!sso && (
          <MenuItem icon={UserCog} onSelect={() => setOpen('role')}>
            Change role…
          </MenuItem>
        )}
        {!sso && state !== 'disabled' && (
          <MenuItem icon={Link2} onSelect={() => link.mutate({ email })}>
            {state === 'invited' ? 'New invitation link' : 'Reset password'}
          </MenuItem>
        )}
        {state === 'disabled' ? (
          <MenuItem icon={UserCheck} onSelect={() => enable.mutate({ email })}>
            Enable
          </MenuItem>
        ) : (
          <MenuItem icon={Ban} onSelect={() => setOpen('disable')}>
            Disable…
          </MenuItem>
        )}
        <MenuItem icon={Trash2} onSelect={() => setOpen('remove')}>
          Remove…
        </MenuItem>
      </Menu>
      {OpenDialog && <OpenDialog person={person} onClose={() => setOpen(undefined)} />}
      {link.data && <LinkDialog email={email} invited={state === 'invited'} url={link.data.url} onClose={link.reset} />}
    </>
  );
}
