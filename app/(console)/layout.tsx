'use client';

import { type ReactNode, useEffect } from 'react';
import { UserContext, useAuthState } from '../_data/session';
import { Shell } from '../_shell/shell';
import { ErrorState } from '../_ui/states';

export default function ConsoleLayout({ children }: { children: ReactNode }) {
  const { data, error, refetch } = useAuthState();

  useEffect(() => {
    if (!data || data.user) return;
    const next = location.pathname + location.search;
    if (next === '/') location.replace(data.onlySetup ? '/setup' : '/sign-in');
    else location.replace(`/sign-in?${new URLSearchParams({ next })}`);
  }, [data]);

  if (!data?.user) {
    return (
      <main className="flex h-dvh">
        <title>Countersign</title>
        {error && <ErrorState error={error} onRetry={refetch} />}
      </main>
    );
  }
  return (
    <UserContext value={data.user}>
      <Shell>{children}</Shell>
    </UserContext>
  );
}
