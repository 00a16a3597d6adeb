import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

export const TONES = {
  neutral: { text: 'text-muted', fill: 'bg-hover' },
  accent: { text: 'text-accent', fill: 'bg-accent-soft' },
  success: { text: 'text-success', fill: 'bg-success-soft' },
  warning: { text: 'text-warning', fill: 'bg-warning-soft' },
  danger: { text: 'text-danger', fill: 'bg-danger-soft' },
};

export type Tone = keyof typeof TONES;

type BadgeProps = ComponentProps<'span'> & { tone?: Tone; icon?: LucideIcon };

export function Badge({ tone = 'neutral', icon: Icon, className, children, ...props }: BadgeProps) {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-xs',
        TONES[tone].text,
        TONES[tone].fill,
        className,
      )}
      {...props}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}
