import clsx from 'clsx';
import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  TimerOff,
  TriangleAlert,
} from 'lucide-react';
import type { Call } from '../../server/calls/call';
import { Badge, TONES, type Tone } from './badge';

export const STATUS_LOOKS: Record<Call['status'], { label: string; tone: Tone; icon: LucideIcon }> = {
  pending: { label: 'Pending', tone: 'warning', icon: CircleDashed },
  approved: { label: 'Approved', tone: 'accent', icon: CircleDot },
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  succeeded: { label: 'Succeeded', tone: 'success', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
  denied: { label: 'Denied', tone: 'danger', icon: Ban },
  expired: { label: 'Expired', tone: 'neutral', icon: TimerOff },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: CircleMinus },
  interrupted: { label: 'Interrupted', tone: 'warning', icon: CircleAlert },
};

export function StatusBadge({ status }: { status: Call['status'] }) {
  const { label, tone, icon } = STATUS_LOOKS[status];
  return (
    <Badge tone={tone} icon={icon} className={clsx(status === 'running' && 'motion-safe:*:animate-spin')}>
      {label}
    </Badge>
  );
}

export function StatusIcon({ status }: { status: Call['status'] }) {
  const { label, tone, icon: Icon } = STATUS_LOOKS[status];
  return (
    <Icon
      role="img"
      aria-label={label}
      className={clsx(TONES[tone].text, status === 'running' && 'motion-safe:animate-spin')}
    />
  );
}

export function RiskBadge({ risk }: { risk: Call['risk'] }) {
  return risk === 'high' ? (
    <Badge tone="danger" icon={TriangleAlert}>
      High risk
    </Badge>
  ) : (
    <Badge>{risk === 'low' ? 'Low' : 'Medium'} risk</Badge>
  );
}

export function ClassBadge({ actionClass }: { actionClass: Call['actionClass'] }) {
  return <Badge tone={actionClass === 'vcs.remote' ? 'accent' : 'neutral'}>{actionClass}</Badge>;
}
