import { Fragment } from 'react';
import type { Definition } from '../../server/rules/rule';
import { Badge, type Tone } from '../_ui/badge';
import { formatDuration } from '../_ui/format';
import { Untrusted } from '../_ui/untrusted';

const EFFECTS: Record<Definition['effect'], { label: string; tone: Tone }> = {
  allow: { label: 'Allow', tone: 'success' },
  ask: { label: 'Ask', tone: 'warning' },
  deny: { label: 'Deny', tone: 'danger' },
};

export const CLASS_NAMES = {
  'vcs.read': 'reads',
  'vcs.write': 'local writes',
  'vcs.remote': 'remote calls',
  'vcs.*': 'all calls',
};

export const listOf = <Item,>(value: Item | Item[] | undefined): Item[] =>
  value === undefined ? [] : ([value].flat() as Item[]);

function Values({ before, values }: { before: string; values: string | string[] | undefined }) {
  if (values === undefined) return null;
  return (
    <>
      {[...new Set(listOf(values))].map((value, index) => (
        <Fragment key={value}>
          <span className="text-muted">{index === 0 ? ` ${before} ` : ', '}</span>
          <Untrusted text={value} mono className="rounded bg-hover box-decoration-clone px-1 py-0.5" />
        </Fragment>
      ))}
    </>
  );
}

/** A rule as a sentence: "Allow local writes by builder on main". */
export function RuleSummary({ rule }: { rule: Definition }) {
  const { label, tone } = EFFECTS[rule.effect];
  const classes = listOf(rule.actionClass).map((name) => CLASS_NAMES[name]);
  const subject = classes.join(' and ') || (rule.tool ? '' : 'all calls');
  const note = [
    (rule.approvals ?? 1) > 1 && `Needs ${rule.approvals} people`,
    rule.notOwner && 'Not the agent’s owner',
    rule.timeoutSeconds && `Expires after ${formatDuration(rule.timeoutSeconds * 1000)}`,
    rule.description,
  ]
    .filter(Boolean)
    .join(' · ');
  return (
    <div className="grid min-w-0 grid-cols-[3rem_minmax(0,1fr)] items-baseline gap-x-2.5">
      <Badge tone={tone} className="justify-center">
        {label}
      </Badge>
      <p className="leading-6">
        <span className="font-medium">{subject}</span>
        <Values before={subject && 'of'} values={rule.tool} />
        <Values before="by" values={rule.agent} />
        <Values before="on" values={rule.branch} />
        <Values before="in" values={rule.repo} />
        <Values before="with" values={rule.remote} />
      </p>
      {note && <Untrusted text={note} className="col-start-2 text-muted text-xs" />}
    </div>
  );
}
