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
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  role?: 'alert' | 'status';
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', icon, title, action, role, children }: NoticeProps) {
  const Icon = icon ?? LOOKS[tone].icon;
  return (
    <div role={role} className={clsx('flex items-start gap-2.5 rounded-lg border px-3 py-2', LOOKS[tone].frame)}>
      <Icon className={clsx('mt-0.5', TONES[tone].text)} />
      <div className="min-w-0 flex-1">
        {title && <p className={clsx('font-medium', tone !== 'neutral' && TONES[tone].text)}>{title}</p>}
        {children}
      </div>
      {action && <div className="-my-1 self-center">{action}</div>}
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
