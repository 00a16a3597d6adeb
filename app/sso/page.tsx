'use client';

import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { client } from '../_data/trpc';
import { rememberedVisit, rememberVisit } from '../_settings/sso-visit';
import { buttonClass } from '../_ui/button';
import { EntryCard } from '../_ui/entry-card';
import { FormError } from '../_ui/notice';

async function leaveForProvider(next: string | null) {
  const { page, url } = await client.auth.startSso.mutate();
  if (new URL(page).origin !== location.origin) return location.replace(page + location.search);
  rememberVisit({ next: next?.startsWith('/') ? next : '/' });
  location.replace(url);
}

async function returnFromProvider(query: string) {
  const { next, switchAccount } = rememberedVisit();
  await (switchAccount ? client.auth.switchToSso : client.auth.finishSso).mutate({ query });
  location.replace(location.origin + next);
}

function proceed() {
  const query = new URLSearchParams(location.search);
  const isAnswer = query.has('code') || query.has('error');
  return isAnswer ? returnFromProvider(location.search) : leaveForProvider(query.get('next'));
}

/** Both ends of single sign-on. They run here because only this origin can read the session key. */
export default function SsoPage() {
  const { mutate, error } = useMutation({ mutationFn: proceed });
  useEffect(() => mutate(), [mutate]);
  return (
    <EntryCard title="Single sign-on" description={!error && 'Talking to your identity provider…'}>
      <FormError error={error} />
      {error && (
        <a href="/sign-in" className={buttonClass()}>
          Back
        </a>
      )}
    </EntryCard>
  );
}
