import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Definition } from '../../server/rules/rule';
import { trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Section } from '../_ui/page-layout';
import { LoadFailure } from '../_ui/states';
import { RuleList } from './rule-list';

const FIRST_SHOWN = 4;

export function Suggestions({ onPick }: { onPick(rule: Definition): void }) {
  const suggestions = useQuery(trpc.rules.suggestions.queryOptions());
  const { data } = suggestions;
  const [showsAll, setShowsAll] = useState(false);
  if (!data?.length) return <LoadFailure what="Suggestions" query={suggestions} />;
  const entries = data.map(({ rule, approved }) => ({
    key: JSON.stringify(rule),
    rule,
    note: `Approved ${approved} times`,
    actions: (
      <Button size="sm" onClick={() => onPick(rule)}>
        Add…
      </Button>
    ),
  }));
  const more = !showsAll && entries.length > FIRST_SHOWN && (
    <Button variant="ghost" size="sm" onClick={() => setShowsAll(true)}>
      Show all {entries.length}
    </Button>
  );
  return (
    <Section title="Suggestions" description="People approved these every time." actions={more}>
      <RuleList label="Suggestions" entries={showsAll ? entries : entries.slice(0, FIRST_SHOWN)} />
    </Section>
  );
}

export function Presets({ onPick }: { onPick(yaml: string): void }) {
  const presets = useQuery(trpc.rules.presets.queryOptions());
  return (
    <Section title="Presets" description="Start over from one of these. You see what would change before it is saved.">
      <LoadFailure what="Presets" query={presets} />
      <div className="grid gap-3 sm:grid-cols-3">
        {presets.data?.map(({ name, summary, yaml }) => (
          <button
            key={name}
            type="button"
            onClick={() => onPick(yaml)}
            className="flex flex-col gap-1 rounded-lg border bg-surface p-3 text-left hover:bg-subtle"
          >
            <span className="font-medium">{name}</span>
            <span className="text-muted text-xs">{summary}</span>
          </button>
        ))}
      </div>
    </Section>
  );
}
