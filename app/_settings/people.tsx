import { useMutation, useQuery } from '@tanstack/react-query';
import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import type { ListedPerson } from '../../server/auth/people';
import type { Role } from '../../server/auth/roles';
import { useLiveRefresh } from '../_data/live';
import { useSession } from '../_data/session';
import { trpc } from '../_data/trpc';
import { Badge } from '../_ui/badge';
import { Button } from '../_ui/button';
import { Dialog, DialogActions } from '../_ui/dialog';
import { Field, Form, Input } from '../_ui/form';
import { FormError } from '../_ui/notice';
import { Section } from '../_ui/page-layout';
import { Loaded } from '../_ui/states';
import { type Column, Table } from '../_ui/table';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import { LinkDialog, PersonActions } from './person-actions';
import { RoleField } from './role-field';
import { ROLE_LOOKS } from './roles';

function InviteDialog({ onClose }: { onClose(): void }) {
  const invite = useMutation(trpc.people.invite.mutationOptions());
  if (invite.data) return <LinkDialog invited email={invite.variables.email} url={invite.data.url} onClose={onClose} />;
  return (
    <Dialog title="Invite a person" description="You get a link with which they choose a password." onClose={onClose}>
      <Form onSubmit={(field) => invite.mutate({ email: field('email'), role: field('role') as Role })}>
        <Field label="Email">
          <Input name="email" type="email" autoComplete="off" required />
        </Field>
        <RoleField initial="operator" />
        <FormError error={invite.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={invite.isPending}>
            Create link
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function PersonName({ email, state }: ListedPerson) {
  const { user } = useSession();
  return (
    <span className="flex items-center gap-x-2 max-sm:flex-wrap">
      <Untrusted text={email} truncate className="font-medium" />
      {email === user.email && <Badge>You</Badge>}
      {state === 'invited' && <Badge tone="accent">Invited</Badge>}
      {state === 'disabled' && <Badge tone="danger">Disabled</Badge>}
    </span>
  );
}

const COLUMNS: Column<ListedPerson>[] = [
  { header: 'Person', grow: true, cell: (person) => <PersonName {...person} /> },
  { header: 'Role', cell: ({ role }) => (role ? ROLE_LOOKS[role].name : 'None') },
  {
    header: 'Signs in with',
    secondary: true,
    className: 'text-muted',
    cell: ({ sso }) => (sso ? 'Single sign-on' : 'Password'),
  },
  { header: 'Added', secondary: true, className: 'text-muted', cell: ({ createdAt }) => <Time at={createdAt} /> },
  { header: 'Actions', actions: true, cell: (person) => <PersonActions person={person} /> },
];

export function People() {
  const people = useQuery(trpc.people.list.queryOptions());
  const [inviting, setInviting] = useState(false);
  useLiveRefresh(trpc.people.list.pathFilter(), ({ event }) => event.type.startsWith('user.'));
  return (
    <Section
      title="People"
      description="Auditors read, operators also decide, and admins also manage."
      actions={
        <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
          Invite
        </Button>
      }
    >
      <Loaded query={people}>
        {({ items }) => <Table label="People" columns={COLUMNS} rows={items} rowKey={({ email }) => email} />}
      </Loaded>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Section>
  );
}
