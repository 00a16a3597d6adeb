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
      <span className="text-muted">{before}</span>
      {[...new Set(listOf(values))].map((value) => (
        <Untrusted key={value} text={value} mono className="rounded bg-hover px-1 py-px" />
      ))}
    </>
  );
}

/** A rule as a sentence: "Allow local writes by builder on main". */
export function RuleSummary({ rule }: { rule: Definition }) {
  const { label, tone } = EFFECTS[rule.effect];
  const classes = listOf(rule.actionClass).map((name) => CLASS_NAMES[name]);
  const terms = [
    (rule.approvals ?? 1) > 1 && `${rule.approvals} people`,
    rule.notOwner && 'not the owner',
    rule.timeoutSeconds && `expires after ${formatDuration(rule.timeoutSeconds * 1000)}`,
  ].filter(Boolean);
  return (
    <div className="min-w-0">
      <p className="flex flex-wrap items-center gap-x-1.5 gap-y-1">
        <Badge tone={tone}>{label}</Badge>
        <span className="font-medium">{classes.join(' and ') || (rule.tool ? 'calls' : 'all calls')}</span>
        <Values before="of" values={rule.tool} />
        <Values before="by" values={rule.agent} />
        <Values before="on" values={rule.branch} />
        <Values before="in" values={rule.repo} />
        <Values before="with" values={rule.remote} />
        {terms.length > 0 && <span className="text-muted">· {terms.join(', ')}</span>}
      </p>
      {rule.description && <Untrusted text={rule.description} className="mt-0.5 block text-muted text-xs" />}
    </div>
  );
}
