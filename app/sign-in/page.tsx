'use client';

import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useAuthState } from '../_data/session';
import { trpc } from '../_data/trpc';
import { Button, buttonClass } from '../_ui/button';
import { EntryCard } from '../_ui/entry-card';
import { Field, Form, Input } from '../_ui/form';
import { FormError } from '../_ui/notice';

function nextPath(): string {
  const next = new URLSearchParams(location.search).get('next');
  return next?.startsWith('/') ? next : '/';
}

/** Goes on to the page that was asked for, but never to another site. */
const proceed = () => location.replace(location.origin + nextPath());

export default function SignInPage() {
  const state = useAuthState().data;
  const signIn = useMutation(trpc.auth.signIn.mutationOptions({ onSuccess: proceed }));

  useEffect(() => {
    if (state?.user) proceed();
  }, [state]);

  return (
    <EntryCard title="Sign in" description="Review what your agents ask of git.">
      <Form onSubmit={(field) => signIn.mutate({ email: field('email'), password: field('password') })}>
        <Field label="Email">
          <Input name="email" inputMode="email" autoComplete="username" autoCapitalize="none" required autoFocus />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
        <FormError error={signIn.error} />
        <Button type="submit" variant="primary" busy={signIn.isPending || signIn.isSuccess}>
          Sign in
        </Button>
      </Form>
      {state?.sso && (
        <a href={`/sso?${new URLSearchParams({ next: nextPath() })}`} className={buttonClass()}>
          Sign in with SSO
        </a>
      )}
    </EntryCard>
  );
}
