import type { ReactNode } from 'react';
import { Logo } from './logo';

interface EntryCardProps {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}

/** The frame of pages that are seen before signing in. */
export function EntryCard({ title, description, children }: EntryCardProps) {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col items-center justify-center gap-6 px-4 pt-8 pb-[14dvh]">
      <title>{`${title} · Countersign`}</title>
      <Logo />
      <div className="flex w-full flex-col gap-5 rounded-xl border bg-surface p-6 shadow-xs">
        <div>
          <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
