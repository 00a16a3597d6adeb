import clsx from 'clsx';
import { ListFilter, X } from 'lucide-react';
import { useId, useState } from 'react';
import type { Outputs } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { Input, SearchInput, Select } from '../../_ui/form';
import { revealInvisible } from '../../_ui/invisible';
import { STATUS_LOOKS } from '../../_ui/status';
import { PeriodFilter } from './period-filter';
import { ACTION_CLASSES, type Filters, STATUSES } from './use-filters';

const TYPED = { agent: 'Agent', decidedBy: 'Decided by', repo: 'Repository', branch: 'Branch', remote: 'Remote' };

interface ControlProps {
  label: string;
  value: string | null;
  options?: readonly string[];
  onChange(value: string | null): void;
}

function Choice({
  label,
  value,
  options = [],
  onChange,
  nameOf = String,
}: ControlProps & { nameOf?(option: string): string }) {
  return (
    <Select
      aria-label={label}
      className={value ? '*:first:border-accent/50 *:first:bg-accent-soft' : 'text-muted'}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value || null)}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {[...new Set(value ? [...options, value] : options)].map((option) => (
        <option key={option} value={option}>
          {revealInvisible(nameOf(option))}
        </option>
      ))}
    </Select>
  );
}

/** Offers recent values and takes any other. */
function Suggested({ label, value, options = [], onChange }: ControlProps) {
  const list = useId();
  return (
    <span>
      <Input
        aria-label={label}
        placeholder={label}
        title={label}
        list={list}
        className="not-placeholder-shown:border-accent/50 not-placeholder-shown:bg-accent-soft"
        autoCapitalize="none"
        spellCheck={false}
        value={value ?? ''}
        onChange={({ target }) => onChange(target.value || null)}
      />
      <datalist id={list}>
        {options.map((option) => (
          <option key={option} value={option} label={revealInvisible(option)} />
        ))}
      </datalist>
    </span>
  );
}

export function FilterBar({ filters, choices }: { filters: Filters; choices?: Outputs['audit']['choices'] }) {
  const { values, set, isSet, clear } = filters;
  const [isUnfolded, setUnfolded] = useState(isSet);
  const control = (name: Exclude<keyof typeof values, 'view'>) => ({
    value: values[name],
    onChange: (value: string | null) => set({ [name]: value }),
  });
  const isCalls = values.view === 'calls';
  return (
    <search aria-label="Filters" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        {isCalls ? (
          <SearchInput
            label="Search parameters and intent"
            className="min-w-60 flex-1"
            value={values.q ?? ''}
            onChange={({ target }) => set({ q: target.value || null })}
          />
        ) : (
          <div className="min-w-48 flex-1 sm:max-w-72">
            <Choice label="Event type" options={choices?.type} {...control('type')} />
          </div>
        )}
        <PeriodFilter filters={filters} />
        {isCalls && (
          <Button
            icon={ListFilter}
            className="sm:hidden"
            aria-expanded={isUnfolded}
            onClick={() => setUnfolded(!isUnfolded)}
          >
            Filters
          </Button>
        )}
        <Button variant="ghost" icon={X} disabled={!isSet} onClick={clear}>
          Clear
        </Button>
      </div>
      {isCalls && (
        <div className={clsx('grid grid-cols-2 gap-2 sm:grid-cols-4 xl:grid-cols-8', !isUnfolded && 'max-sm:hidden')}>
          <Choice label="Tool" options={choices?.tool} {...control('tool')} />
          <Choice label="Class" options={ACTION_CLASSES} {...control('actionClass')} />
          <Choice
            label="Status"
            options={STATUSES}
            nameOf={(status) => STATUS_LOOKS[status as keyof typeof STATUS_LOOKS].label}
            {...control('status')}
          />
          {(Object.keys(TYPED) as (keyof typeof TYPED)[]).map((name) => (
            <Suggested key={name} label={TYPED[name]} options={choices?.[name]} {...control(name)} />
          ))}
        </div>
      )}
    </search>
  );
}
