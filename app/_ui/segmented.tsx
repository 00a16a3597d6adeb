import clsx from 'clsx';

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: Record<Value, string>;
  onChange: (value: NoInfer<Value>) => void;
}

/** A choice of one among a few views. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>) {
  return (
    <fieldset aria-label={label} className="flex w-fit min-w-0 flex-wrap gap-0.5 rounded-md bg-hover p-0.5">
      {(Object.keys(options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className={clsx(
            'h-6 pointer-coarse:h-8 whitespace-nowrap rounded px-2 font-medium text-xs',
            option === value ? 'bg-surface shadow-xs' : 'text-muted hover:text-ink',
          )}
        >
          {options[option]}
        </button>
      ))}
    </fieldset>
  );
}
