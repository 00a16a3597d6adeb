import type { ReactNode } from 'react';
import type { Definition } from '../../server/rules/rule';
import { Card } from '../_ui/page-layout';
import { RuleSummary } from './rule-summary';

interface RuleEntry {
  key: string;
  rule: Definition;
  note: ReactNode;
  actions: ReactNode;
}

export function RuleList({ label, entries }: { label: string; entries: RuleEntry[] }) {
  return (
    <Card>
      <ul aria-label={label} className="divide-y">
        {entries.map(({ key, rule, note, actions }) => (
          <li key={key} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2.5">
            <div className="min-w-0 flex-1 basis-72">
              <RuleSummary rule={rule} />
            </div>
            <p className="min-w-0 truncate text-muted text-xs *:whitespace-nowrap max-sm:flex-1 max-sm:pl-14.5">
              {note}
            </p>
            <div className="flex gap-1">{actions}</div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
