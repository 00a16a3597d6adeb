import clsx from 'clsx';
import { ChevronDown, Search } from 'lucide-react';
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId, useRef } from 'react';
import { KeyHint } from './kbd';
import { useKey } from './use-key';

// iOS zooms in on a field whose text is under 16px.
const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-60 pointer-coarse:text-base';
const ONE_LINE = 'h-8 pointer-coarse:h-10';

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return <input className={clsx(CONTROL, ONE_LINE, className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return <textarea rows={3} className={clsx(CONTROL, 'py-1.5', className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<'select'>) {
  return (
    <span className={clsx('relative block', className)}>
      <select className={clsx(CONTROL, ONE_LINE, 'appearance-none truncate pr-7')} {...props} />
      <ChevronDown className="pointer-events-none absolute inset-y-0 right-2 my-auto size-3.5 text-muted" />
    </span>
  );
}

export function Checkbox({ label, ...props }: ComponentProps<'input'> & { label: ReactNode }) {
  return (
    <label className="flex items-center gap-2">
      <input type="checkbox" className="checkbox" {...props} />
      {label}
    </label>
  );
}

/** A page's one search box: `/` focuses it, and Enter or Escape hands the keys back to the page. */
export function SearchInput({ label, className, ...props }: ComponentProps<'input'> & { label: string }) {
  const input = useRef<HTMLInputElement>(null);
  useKey('/', () => input.current?.select());
  return (
    <span className={clsx('relative flex items-center text-muted', className)}>
      <Search className="pointer-events-none absolute left-2.5 size-3.5" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        className="peer pl-8 text-ink"
        onKeyDown={(event) => ['Enter', 'Escape'].includes(event.key) && event.currentTarget.blur()}
        {...props}
      />
      <span className="pointer-events-none absolute right-2 hidden peer-placeholder-shown:block">
        <KeyHint>/</KeyHint>
      </span>
    </span>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  className?: string;
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, className, children }: FieldProps) {
  const id = useId();
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1.5', className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

type FormProps = Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit(field: (name: string) => string): void };

/** A column of fields. `onSubmit` reads them by name. */
export function Form({ onSubmit, className, ...props }: FormProps) {
  return (
    <form
      method="post"
      className={clsx('flex flex-col gap-4', className)}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => String(data.get(name) ?? ''));
      }}
      {...props}
    />
  );
}
