import clsx from 'clsx';
import { CircleCheck, CircleStop, Dot, type LucideIcon, RefreshCw, Send } from 'lucide-react';
import { TONES, type Tone } from '../_ui/badge';
import { Section } from '../_ui/page-layout';
import { STATUS_LOOKS } from '../_ui/status';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import type { CallDetail } from './use-review';

type TimelineEvent = CallDetail['timeline'][number];

interface Step {
  key: string;
  at: string;
  label: string;
  icon: LucideIcon;
  tone: Tone;
  by?: string;
  comment?: string;
}

const LOOKS: Record<string, Pick<Step, 'label' | 'icon' | 'tone'>> = {
  ...STATUS_LOOKS,
  pending: { ...STATUS_LOOKS.pending, label: 'Returned for a decision' },
  running: { ...STATUS_LOOKS.running, label: 'Started', icon: Dot },
  'approval-added': { label: 'Approved', icon: CircleCheck, tone: 'accent' },
  replanned: { label: 'The plan changed, and its approvals became void', icon: RefreshCw, tone: 'warning' },
  'stop-requested': { label: 'Stopped', icon: CircleStop, tone: 'warning' },
};

const SIGN_IN_METHODS: Record<string, string> = { password: 'password', oidc: 'single sign-on', token: 'API token' };

function stepOf({ seq, at, type, actor, data }: TimelineEvent, name = type.replace('call.', '')): Step {
  const look = LOOKS[name] ?? { label: name, icon: Dot, tone: 'neutral' };
  const step = { ...look, key: String(seq), at };
  if (!['approved', 'approval-added', 'denied'].includes(name)) {
    return { ...step, by: actor.kind === 'user' || name === 'cancelled' ? actor.name : undefined };
  }
  const decision = data.decisions?.at(-1);
  if (!decision) return { ...step, by: 'the default rule' };
  const method = SIGN_IN_METHODS[decision.via];
  return { ...step, by: method ? `${decision.by} (${method})` : decision.by, comment: decision.comment };
}

/** The first event is both the request and what the rules made of it. */
function stepsOf([first, ...rest]: TimelineEvent[]): Step[] {
  if (!first) return [];
  const { at, actor, data } = first;
  const request: Step = { key: 'request', at, label: 'Requested', icon: Send, tone: 'neutral', by: actor.name };
  const ruled = data.status && data.status !== 'pending' ? [stepOf(first, data.status)] : [];
  return [request, ...ruled, ...rest.map((event) => stepOf(event))];
}

export function Timeline({ events }: { events: TimelineEvent[] }) {
  return (
    <Section title="Timeline">
      <ol>
        {stepsOf(events).map(({ key, at, label, icon: Icon, tone, by, comment }) => (
          <li key={key} className="group flex gap-2.5">
            <span className="flex flex-col items-center pt-0.5">
              <Icon className={clsx('size-4', TONES[tone].text)} />
              <span className="mt-0.5 flex-1 border-l group-last:hidden" />
            </span>
            <div className="min-w-0 flex-1 pb-3 group-last:pb-0">
              <p className="flex flex-wrap items-baseline justify-between gap-x-4">
                <span className="min-w-0">
                  <span className="font-medium">{label}</span>
                  {by && <Untrusted text={` by ${by}`} className="text-muted" />}
                </span>
                <Time at={at} exact className="text-muted text-xs" />
              </p>
              {comment && (
                <blockquote className="mt-1.5 rounded-lg border bg-subtle px-3 py-1.5">
                  <Untrusted text={comment} multiline />
                </blockquote>
              )}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
