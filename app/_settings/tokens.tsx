import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useLiveRefresh } from '../_data/live';
import { useSession } from '../_data/session';
import { type Outputs, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { ConfirmDialog, Dialog, DialogActions } from '../_ui/dialog';
import { Field, Form, Input, Select } from '../_ui/form';
import { plural } from '../_ui/format';
import { revealInvisible } from '../_ui/invisible';
import { FormError } from '../_ui/notice';
import { Card, Section } from '../_ui/page-layout';
import { Loaded } from '../_ui/states';
import { type Column, Table } from '../_ui/table';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import { SecretDialog } from './secret-dialog';

type Token = Outputs['people']['tokens']['items'][number];

const nameOf = ({ label }: Token) => label ?? 'Made on the command line';

function NewTokenDialog({ onClose }: { onClose(): void }) {
  const { user } = useSession();
  const create = useMutation(trpc.people.createToken.mutationOptions());
  if (create.data) {
    const description = 'Copy it now. It is stored only as a hash and is never shown again.';
    return <SecretDialog title="Your token" label="token" secret={create.data.token} {...{ description, onClose }} />;
  }
  return (
    <Dialog title="New token" description="It can do all that you can. Never give it to an agent." onClose={onClose}>
      <Form onSubmit={(field) => create.mutate({ label: field('label'), days: Number(field('days')) })}>
        <Field label="Name">
          <Input name="label" placeholder="Nightly audit export" autoComplete="off" maxLength={80} required />
        </Field>
        <Field label="Expires in">
          <Select name="days" defaultValue={30}>
            {(user.via === 'oidc' ? [1, 7, 30] : [1, 7, 30, 90, 365]).map((days) => (
              <option key={days} value={days}>
                {plural(days, 'day')}
              </option>
            ))}
          </Select>
        </Field>
        <FormError error={create.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={create.isPending}>
            Create token
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function RevokeButton({ token }: { token: Token }) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const revoke = useMutation(trpc.people.revokeToken.mutationOptions({ onSuccess: close }));
  return (
    <>
      <Button size="sm" onClick={() => setAsking(true)}>
        Revoke…
      </Button>
      {asking && (
        <ConfirmDialog
          title={`Revoke “${revealInvisible(nameOf(token))}”?`}
          description="Whatever uses it stops working at once."
          confirm="Revoke"
          mutation={revoke}
          onConfirm={() => revoke.mutate({ id: token.id })}
          onClose={close}
        />
      )}
    </>
  );
}

const COLUMNS: Column<Token>[] = [
  {
    header: 'Token',
    grow: true,
    cell: (token) => (
      <>
        <Untrusted text={nameOf(token)} truncate className="font-medium" />
        <Untrusted text={token.holder} truncate className="text-muted text-xs" />
      </>
    ),
  },
  { header: 'Created', secondary: true, className: 'text-muted', cell: ({ createdAt }) => <Time at={createdAt} /> },
  {
    header: 'Expires',
    className: 'text-muted',
    cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : 'Never'),
  },
  { header: 'Actions', actions: true, cell: (token) => <RevokeButton token={token} /> },
];

export function Tokens() {
  const { isAdmin } = useSession();
  const tokens = useQuery(trpc.people.tokens.queryOptions());
  const [creating, setCreating] = useState(false);
  useLiveRefresh(trpc.people.tokens.pathFilter(), ({ event }) => /^(token|user)\./.test(event.type));
  return (
    <Section
      title="Personal tokens"
      description={`For scripts that use the API as ${isAdmin ? 'a person. As an admin you see everybody’s.' : 'you.'}`}
      actions={
        <Button icon={Plus} onClick={() => setCreating(true)}>
          New token
        </Button>
      }
    >
      <Loaded query={tokens}>
        {({ items }) =>
          items.length === 0 ? (
            <Card className="p-6 text-center text-muted">No tokens.</Card>
          ) : (
            <Table label="Personal tokens" columns={COLUMNS} rows={items} rowKey={({ id }) => id} />
          )
        }
      </Loaded>
      {creating && <NewTokenDialog onClose={() => setCreating(false)} />}
    </Section>
  );
}
