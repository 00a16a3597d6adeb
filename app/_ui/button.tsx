import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

const VARIANTS = {
  primary: 'border-transparent bg-primary text-white shadow-xs hover:brightness-110',
  danger: 'border-transparent bg-destructive text-white shadow-xs hover:brightness-110',
  secondary: 'border-line-strong bg-raised shadow-xs hover:bg-hover',
  ghost: 'border-transparent text-muted hover:bg-hover hover:text-ink',
};

const SIZES = { sm: 'h-7 min-w-7 text-xs', md: 'h-8 min-w-8 pointer-coarse:h-10 pointer-coarse:min-w-10' };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For a link that should look like a button. */
export const buttonClass = ({ variant = 'secondary', size = 'md' }: Look = {}, iconOnly = false) =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium',
    'disabled:pointer-events-none disabled:opacity-50',
    !iconOnly && (size === 'sm' ? 'px-2' : 'px-3'),
    VARIANTS[variant],
    SIZES[size],
  );

type ButtonProps = ComponentProps<'button'> & Look & { icon?: LucideIcon; busy?: boolean };

/** With an icon and no children it needs an `aria-label`, which is also its tooltip. */
export function Button({ variant, size, icon: Icon, busy, disabled, className, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      title={props['aria-label']}
      disabled={disabled || busy}
      className={clsx(buttonClass({ variant, size }, !children), className)}
      {...props}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}
