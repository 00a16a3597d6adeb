import clsx from 'clsx';
import { revealInvisible, splitInvisible } from './invisible';

/** Past this many parts, code points are spelt out as text: a badge each would stall the page. */
const MAX_BADGED_PARTS = 200;

export function RevealedText({ text, multiline }: { text: string; multiline?: boolean }) {
  const parts = splitInvisible(text, multiline);
  if (parts.length > MAX_BADGED_PARTS) return revealInvisible(text, multiline);
  return parts.map((part) =>
    part.invisible ? (
      <span
        key={part.offset}
        title="An invisible or direction-changing character"
        className="mx-px whitespace-nowrap rounded-sm border border-warning/50 bg-warning-soft px-0.5 font-medium font-mono text-[0.8em] text-warning"
      >
        {part.text}
      </span>
    ) : (
      part.text
    ),
  );
}

interface UntrustedProps {
  text: string;
  mono?: boolean;
  /** Keeps line breaks and tabs. In a name they would be shown as code points. */
  multiline?: boolean;
  /** One line with an ellipsis, and the whole text as its tooltip. */
  truncate?: boolean;
  className?: string;
}

/** Text from an agent, a repository or a person. It cannot hide characters or reorder what is around it. */
export function Untrusted({ text, mono, multiline, truncate, className }: UntrustedProps) {
  return (
    <bdi
      dir="ltr"
      title={truncate ? revealInvisible(text) : undefined}
      className={clsx(
        truncate ? 'block min-w-0 truncate' : 'wrap-anywhere whitespace-pre-wrap',
        mono && 'font-mono text-xs',
        className,
      )}
    >
      <RevealedText text={text} multiline={multiline} />
    </bdi>
  );
}
