import { ChevronsDown } from 'lucide-react';
import { formatNumber, plural } from '../../_ui/format';

interface ShowMoreProps {
  noun: string;
  hidden: number;
  step: number;
  onShow(count: number): void;
}

export function ShowMore({ noun, hidden, step, onShow }: ShowMoreProps) {
  if (hidden <= 0) return null;
  return (
    <button
      type="button"
      onClick={() => onShow(step)}
      className="flex h-9 w-full items-center justify-center gap-1.5 bg-subtle font-medium text-accent text-xs -outline-offset-2 hover:bg-hover"
    >
      <ChevronsDown className="size-3.5" />
      Show {hidden > step && `${formatNumber(step)} of `}
      {plural(hidden, `more ${noun}`)}
    </button>
  );
}
