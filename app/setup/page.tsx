'use client';

import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useAuthState } from '../_data/session';
import { trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { CopyField } from '../_ui/copy';
import { EntryCard } from '../_ui/entry-card';
import { Field, Form, Input } from '../_ui/form';
import { FormError } from '../_ui/notice';
import { Loaded } from '../_ui/states';
import { useLinkToken } from '../_ui/use-link-token';

const openInbox = () => location.replace('/');

function FirstAdminForm({ token }: { token: string }) {
  const setup = useMutation(trpc.auth.setup.mutationOptions({ onSuccess: openInbox }));
  return (
    <Form onSubmit={(field) => setup.mutate({ token, email: field('email'), password: field('password') })}>
      <Field label="Email">
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label="Password" hint="At least 8 characters.">
        <Input name="password" type="password" autoComplete="new-password" required />
      </Field>
      <FormError error={setup.error} />
      <Button type="submit" variant="primary" busy={setup.isPending || setup.isSuccess}>
        Create admin
      </Button>
    </Form>
  );
}

function WithoutLink() {
  return (
    <div className="flex flex-col gap-3">
      <p>Open the one-time link that the server printed when it started. Or, on the server, run:</p>
      <CopyField label="command" text="countersign user add EMAIL --role admin" />
    </div>
  );
}

export default function SetupPage() {
  const state = useAuthState();
  const token = useLinkToken();

  useEffect(() => {
    if (state.data?.needsSetup === false) openInbox();
  }, [state.data]);

  return (
    <EntryCard title="Create the first admin" description="This account approves calls and adds agents and people.">
      <Loaded query={state}>
        {({ needsSetup }) => needsSetup && (token ? <FirstAdminForm token={token} /> : <WithoutLink />)}
      </Loaded>
    </EntryCard>
  );
}
