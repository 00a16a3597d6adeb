import { formatDateTime } from '../../_ui/format';

/** In UTC, like the filters and the exports, with the reader's own time as its tooltip. */
export function UtcTime({ at }: { at: string }) {
  return (
    <time dateTime={at} title={formatDateTime(at)} className="whitespace-nowrap text-muted text-xs tabular-nums">
      {at.slice(0, 19).replace('T', ' ')}
    </time>
  );
}
