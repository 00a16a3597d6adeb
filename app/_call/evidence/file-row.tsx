import clsx from 'clsx';
import { ChevronRight, KeyRound } from 'lucide-react';
import { useState } from 'react';
import type { ViewType } from 'react-diff-view';
import type { FileChange } from '../../../server/tools/plan';
import { Badge, TONES, type Tone } from '../../_ui/badge';
import { formatNumber } from '../../_ui/format';
import { Untrusted } from '../../_ui/untrusted';
import { FileDiff } from './file-diff';

const STATUS_MARKS: Record<FileChange['status'], { letter: string; tone: Tone }> = {
  added: { letter: 'A', tone: 'success' },
  modified: { letter: 'M', tone: 'neutral' },
  deleted: { letter: 'D', tone: 'danger' },
  renamed: { letter: 'R', tone: 'accent' },
  'type-changed': { letter: 'T', tone: 'warning' },
  conflicted: { letter: '!', tone: 'danger' },
};

const MODE_NAMES: Record<string, string> = {
  100644: 'plain file',
  100755: 'executable',
  120000: 'symbolic link',
  160000: 'submodule',
};

const describeModes = ({ oldMode, newMode }: FileChange) =>
  [...new Set([oldMode, newMode])].flatMap((mode) => (mode ? [MODE_NAMES[mode] ?? mode] : [])).join(' → ');

export function LineCounts({ additions = 0, deletions = 0 }: Pick<FileChange, 'additions' | 'deletions'>) {
  return (
    <span className="flex shrink-0 gap-1.5 font-mono font-normal text-xs">
      {additions > 0 && <span className="text-success">+{formatNumber(additions)}</span>}
      {deletions > 0 && <span className="text-danger">−{formatNumber(deletions)}</span>}
    </span>
  );
}

function FileHeading({ file }: { file: FileChange }) {
  const { letter, tone } = STATUS_MARKS[file.status];
  const modes = describeModes(file);
  return (
    <>
      <span
        role="img"
        aria-label={file.status}
        title={file.status}
        className={clsx('font-bold font-mono text-xs', TONES[tone].text)}
      >
        {letter}
      </span>
      <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
        {file.oldPath && <Untrusted text={`${file.oldPath} →`} mono className="text-muted" />}
        <Untrusted text={file.path} mono className="mr-auto" />
        {file.status === 'conflicted' && <Badge tone="danger">Conflict</Badge>}
        {Boolean(file.secrets?.length) && (
          <Badge tone="danger" icon={KeyRound}>
            Possible secret
          </Badge>
        )}
        {modes && <Badge>{modes}</Badge>}
        {file.binary && <Badge tone="warning">Binary, not shown</Badge>}
        {file.truncated && <Badge tone="warning">{file.patch ? 'Diff is cut' : 'Diff left out'}</Badge>}
      </span>
      <LineCounts {...file} />
    </>
  );
}

const HEADING = 'flex min-h-9 w-full items-center gap-2 px-3 py-1.5 text-left';

export function FileRow({ file, view, startsOpen }: { file: FileChange; view: ViewType; startsOpen: boolean }) {
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? startsOpen;
  return (
    <li>
      {file.patch ? (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setToggled(!open)}
          className={clsx(HEADING, '-outline-offset-2 hover:bg-hover', open && 'sticky top-0 z-1 border-b bg-subtle')}
        >
          <ChevronRight className={clsx('size-3.5 text-muted', open && 'rotate-90')} />
          <FileHeading file={file} />
        </button>
      ) : (
        <div className={clsx(HEADING, 'pl-8.5')}>
          <FileHeading file={file} />
        </div>
      )}
      {file.secrets?.map(({ rule, line }) => (
        <p key={`${rule} ${line}`} className="bg-danger-soft px-3 py-1 text-danger text-xs">
          Looks like a secret{line !== undefined && ` on line ${line}`} ({rule}). It is masked here, but not in the
          file.
        </p>
      ))}
      {open && file.patch && (
        <>
          <FileDiff path={file.path} patch={file.patch} view={view} />
          {file.truncated && (
            <p className="bg-warning-soft px-3 py-1.5 text-warning text-xs">
              This diff is cut at the size limit. The call acts on the whole file.
            </p>
          )}
        </>
      )}
    </li>
  );
}
