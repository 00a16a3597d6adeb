import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export function PageHeader({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
      <h1 className="mr-auto flex min-w-0 items-center gap-2 font-semibold">{title}</h1>
      {children}
    </header>
  );
}

interface PageProps {
  title: ReactNode;
  actions?: ReactNode;
  /** Uses the whole width, for a table with many columns. */
  wide?: boolean;
  children: ReactNode;
}

/** A header over a scrolling column of sections. */
export function Page({ title, actions, wide, children }: PageProps) {
  return (
    <>
      <PageHeader title={title}>{actions}</PageHeader>
      <ScrollArea label="Page content">
        <div className={clsx('mx-auto flex min-h-full flex-col gap-8 p-4 md:p-6', !wide && 'max-w-5xl')}>
          {children}
        </div>
      </ScrollArea>
    </>
  );
}

export function ScrollArea({ label, className, ...props }: ComponentProps<'section'> & { label: string }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className={clsx('relative min-h-0 flex-1 overflow-y-auto -outline-offset-2', className)}
      {...props}
    />
  );
}

interface SectionProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps) {
  return (
    <section className="flex min-w-0 flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        <div className="mr-auto min-w-0">
          <h2 className="flex flex-wrap items-center gap-x-2 font-semibold">{title}</h2>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function Card({ className, ...props }: ComponentProps<'div'>) {
  return <div className={clsx('min-w-0 rounded-lg border bg-surface', className)} {...props} />;
}

/** Labels beside their values. Entries without a value are left out. */
export function Facts({ entries }: { entries: [label: string, value: ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[max-content_minmax(0,1fr)] items-baseline gap-x-6 gap-y-1.5">
      {entries
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
