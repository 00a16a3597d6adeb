import { useState } from 'react';
import { Input, Select } from '../../_ui/form';
import { periodsAt } from './periods';
import type { Filters } from './use-filters';

const CUSTOM = 'Custom';

/** A named period, or else two dates. */
export function PeriodFilter({ filters: { values, set } }: { filters: Filters }) {
  const [isCustom, setCustom] = useState(false);
  const periods = periodsAt(new Date());
  const named = Object.entries(periods).find(([, { from, to }]) => from === values.from && to === values.to)?.[0];
  const chosen = (!isCustom && named) || CUSTOM;
  function choose(name: string) {
    setCustom(name === CUSTOM);
    if (periods[name]) void set(periods[name]);
  }
  const date = (name: 'from' | 'to', label: string) => (
    <Input
      type="date"
      aria-label={label}
      title={label}
      max="9999-12-31"
      className="flex-1 sm:max-w-36"
      value={values[name]?.slice(0, 10) ?? ''}
      onChange={({ target }) => {
        // The fields must not vanish when the dates happen to spell a named period.
        setCustom(true);
        void set({ [name]: target.value || null });
      }}
    />
  );
  return (
    <>
      <Select
        aria-label="Period"
        className="w-32 max-sm:grow"
        value={chosen}
        onChange={({ target }) => choose(target.value)}
      >
        {[...Object.keys(periods), CUSTOM].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      {chosen === CUSTOM && (
        <span className="flex items-center gap-2 max-sm:order-1 max-sm:w-full">
          {date('from', 'From (UTC)')}
          <span className="text-muted">to</span>
          {date('to', 'To (UTC)')}
        </span>
      )}
    </>
  );
}
