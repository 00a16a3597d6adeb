import { Fragment, memo, type ReactNode, useMemo, useState } from 'react';
import { Decoration, Diff, Hunk, type TokenNode, type ViewType } from 'react-diff-view';
import { RevealedText, Untrusted } from '../../_ui/untrusted';
import { highlight, parseHunks } from './highlight';
import { ShowMore } from './show-more';

const LINES_AT_ONCE = 1000;

/** A line's closing carriage return gets a quiet mark, since a Windows file has one on every line. */
function renderText(text: string): ReactNode {
  if (!text.endsWith('\r')) return <RevealedText text={text} multiline />;
  return (
    <>
      <RevealedText text={text.slice(0, -1)} multiline />
      <span className="carriage-return" title="Carriage return" />
    </>
  );
}

function renderToken(token: TokenNode, key: number): ReactNode {
  const content = token.children ? token.children.map(renderToken) : renderText(token.value ?? '');
  if (token.type === 'text') return <Fragment key={key}>{content}</Fragment>;
  return (
    <span key={key} className={token.type === 'edit' ? 'diff-edit' : token.properties?.className?.join(' ')}>
      {content}
    </span>
  );
}

/** Git marks it with a backslash line under the line concerned, which the diff view drops. */
function describeMissingNewline(lines: string[]): string | undefined {
  const sides = lines.flatMap((line, index) => (line.startsWith('\\') ? [lines[index - 1]?.[0]] : [])).join('');
  return { '-': 'The old file had no newline at its end.', '+': 'The new file has no newline at its end.' }[sides];
}

export const FileDiff = memo(function FileDiff({ path, patch, view }: { path: string; patch: string; view: ViewType }) {
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const lines = useMemo(() => patch.replace(/\n$/, '').split('\n'), [patch]);
  const hunks = useMemo(() => parseHunks(lines.slice(0, shown).join('\n')), [lines, shown]);
  const tokens = useMemo(() => highlight(hunks, path), [hunks, path]);
  const missingNewline = describeMissingNewline(lines);
  return (
    <>
      <Diff
        diffType="modify"
        viewType={view}
        hunks={hunks}
        tokens={tokens}
        renderToken={(token, _, key) => renderToken(token, key)}
      >
        {() =>
          hunks.flatMap((hunk) => [
            <Decoration key={hunk.content}>
              <Untrusted text={hunk.content.trimEnd()} multiline />
            </Decoration>,
            <Hunk key={`lines ${hunk.content}`} hunk={hunk} />,
          ])
        }
      </Diff>
      <ShowMore
        noun="line"
        hidden={lines.length - shown}
        step={LINES_AT_ONCE}
        onShow={(more) => setShown(shown + more)}
      />
      {missingNewline && <p className="border-t px-3 py-1 text-muted text-xs">{missingNewline}</p>}
    </>
  );
});
