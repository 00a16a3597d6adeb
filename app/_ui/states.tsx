import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { Notice } from './notice';
import { Untrusted } from './untrusted';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-6 py-12 text-center">
      <span className="mb-4 grid size-11 place-items-center rounded-xl border bg-subtle text-muted shadow-xs">
        <Icon className="size-5" />
      </span>
      <h2 className="font-semibold text-[15px]">{title}</h2>
      {children && <p className="mt-1.5 text-balance text-muted">{children}</p>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: { message: string }; onRetry?: () => void }) {
  return (
    <div role="alert" className="m-auto">
      <EmptyState
        icon={CircleAlert}
        title="This could not be loaded"
        action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      >
        <Untrusted text={error.message} multiline />
      </EmptyState>
    </div>
  );
}

const BAR_WIDTHS = [72, 54, 64, 40, 58, 68, 46, 60];

export function LoadingState({ rows = 4 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="flex w-full animate-appear-late flex-col gap-5 p-4">
      {BAR_WIDTHS.slice(0, rows).map((width) => (
        <div key={width} className="flex flex-col gap-2 motion-safe:animate-pulse">
          <div className="h-3 rounded bg-hover" style={{ width: `${width}%` }} />
          <div className="h-2.5 rounded bg-hover opacity-60" style={{ width: `${width / 2}%` }} />
        </div>
      ))}
    </div>
  );
}

interface Query<Data> {
  data: Data | undefined;
  error: { message: string } | null;
  refetch(): unknown;
}

/** A query's data, or else its loading or error state. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children(data: Data): ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return <LoadingState />;
}

/** For a part of a page that is usable without it. Shows nothing while there is no error. */
export function LoadFailure({ what, query: { error, refetch } }: { what: string; query: Omit<Query<never>, 'data'> }) {
  if (!error) return null;
  const retry = (
    <Button size="sm" onClick={() => refetch()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" icon={CircleAlert} role="alert" title={`${what} could not be loaded`} action={retry}>
      <Untrusted text={error.message} multiline />
    </Notice>
  );
}
