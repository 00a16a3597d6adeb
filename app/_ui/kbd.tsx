import type { ReactNode } from 'react';

export function Kbd({ children }: { children: ReactNode }) {
  return (
    <kbd className="inline-flex h-4.5 min-w-4.5 items-center justify-center rounded border border-current/25 px-1 font-medium font-sans text-[11px] leading-none">
      {children}
    </kbd>
  );
}

/** A control's shortcut: no part of its name, and left out where there is no keyboard. */
export function KeyHint({ children }: { children: ReactNode }) {
  return (
    <span aria-hidden className="flex pointer-coarse:hidden max-md:hidden">
      <Kbd>{children}</Kbd>
    </span>
  );
}
