'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { client, trpc } from '../_data/trpc';
import { ROLE_LOOKS } from '../_settings/roles';
import { Button, buttonClass } from '../_ui/button';
import { EntryCard } from '../_ui/entry-card';
import { Field, Form, Input } from '../_ui/form';
import { FormError } from '../_ui/notice';
import { LoadingState } from '../_ui/states';
import { useLinkToken } from '../_ui/use-link-token';

function PasswordForm({ token, email }: { token: string; email: string }) {
  const redeem = useMutation(trpc.auth.redeemLink.mutationOptions({ onSuccess: () => location.replace('/') }));
  return (
    <Form onSubmit={(field) => redeem.mutate({ token, password: field('password') })}>
      <Field label="Email">
        <Input value={email} autoComplete="username" readOnly />
      </Field>
      <Field label="Password" hint="At least 8 characters.">
        <Input name="password" type="password" autoComplete="new-password" minLength={8} required autoFocus />
      </Field>
      <FormError error={redeem.error} />
      <Button type="submit" variant="primary" busy={redeem.isPending || redeem.isSuccess}>
        Set password and sign in
      </Button>
    </Form>
  );
}

/** Serves invitations and password resets alike. */
export default function InvitePage() {
  const token = useLinkToken() ?? '';
  const { data: holder, error } = useQuery({
    queryKey: ['password-link', token],
    queryFn: () => client.auth.inspectLink.mutate({ token }),
  });

  if (holder) {
    const role = holder.role && ROLE_LOOKS[holder.role];
    return (
      <EntryCard
        title={holder.invited ? 'Join Countersign' : 'Choose a new password'}
        description={
          holder.invited && role
            ? `You are invited as an ${role.name.toLowerCase()}.`
            : 'You will be signed out in every other browser.'
        }
      >
        <PasswordForm token={token} email={holder.email} />
      </EntryCard>
    );
  }
  return (
    <EntryCard title="Set a password">
      {error ? <FormError error={error} /> : <LoadingState />}
      {error && (
        <a href="/sign-in" className={buttonClass()}>
          Go to sign-in
        </a>
      )}
    </EntryCard>
  );
}
