import type { ReactNode } from 'react';

interface SettingRowProps {
  title: ReactNode;
  description: ReactNode;
  children?: ReactNode;
}

/** One line of a card: what a setting is, beside its control. */
export function SettingRow({ title, description, children }: SettingRowProps) {
  return (
    <div className="flex items-center gap-4 not-first:border-t px-3 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="font-medium">{title}</p>
        <p className="text-muted text-xs">{description}</p>
      </div>
      {children}
    </div>
  );
}
