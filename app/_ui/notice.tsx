import clsx from 'clsx';
import { CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './badge';
import { Untrusted } from './untrusted';

const LOOKS: Record<Tone, { icon: LucideIcon; frame: string }> = {
  neutral: { icon: Info, frame: 'bg-subtle' },
  accent: { icon: Info, frame: 'border-accent/25 bg-accent-soft' },
  success: { icon: CircleCheck, frame: 'border-success/25 bg-success-soft' },
  warning: { icon: TriangleAlert, frame: 'border-warning/25 bg-warning-soft' },
  danger: { icon: TriangleAlert, frame: 'border-danger/30 bg-danger-soft' },
};

interface NoticeProps {
  tone?: Tone;
  /** Only the icon takes the tone, for good news that is always on the page. */
  quiet?: boolean;
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  role?: 'alert' | 'status';
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', quiet, icon, title, action, role, children }: NoticeProps) {
  const Icon = icon ?? LOOKS[tone].icon;
  const frameTone = quiet ? 'neutral' : tone;
  return (
    <div
      role={role}
      className={clsx(
        'flex flex-wrap items-start gap-x-2.5 gap-y-2 rounded-lg border px-3 py-2',
        LOOKS[frameTone].frame,
      )}
    >
      <Icon className={clsx('mt-0.5', TONES[tone].text)} />
      <div className="min-w-0 flex-1">
        {title && <p className={clsx('font-medium', frameTone !== 'neutral' && TONES[tone].text)}>{title}</p>}
        {children}
      </div>
      {action && <div className="self-center max-sm:w-full max-sm:pl-6.5 sm:-my-1">{action}</div>}
    </div>
  );
}

/** Why a form was refused. Shows nothing while there is no error. */
export function FormError({ error }: { error: { message: string } | null }) {
  return (
    error && (
      <Notice tone="danger" role="alert">
        <Untrusted text={error.message} multiline />
      </Notice>
    )
  );
}
