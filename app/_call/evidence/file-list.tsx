import { useDeferredValue, useMemo, useState } from 'react';
import type { EvidenceSection, FileChange } from '../../../server/tools/plan';
import { Input } from '../../_ui/form';
import { plural } from '../../_ui/format';
import { Segmented } from '../../_ui/segmented';
import { usePreference } from '../../_ui/use-preference';
import { useWideScreen } from '../../_ui/use-wide-screen';
import { EvidenceFrame } from './evidence-frame';
import { FileRow, LineCounts } from './file-row';
import { ShowMore } from './show-more';

const FIRST_FILES = 50;
const FILTER_FROM_FILES = 10;
/** Characters of patch that are open at first: for one file, so that it buries no other, and for all. */
const OPEN_PER_FILE = 16_000;
const OPEN_IN_ALL = 40_000;

const needsAttention = (file: FileChange) => file.status === 'conflicted' || Boolean(file.secrets?.length);

function openAtFirst(files: FileChange[]): Set<FileChange> {
  const open = new Set<FileChange>();
  let budget = OPEN_IN_ALL;
  for (const file of files) {
    const size = file.patch?.length ?? 0;
    if (size > Math.min(budget, OPEN_PER_FILE)) continue;
    budget -= size;
    open.add(file);
  }
  return open;
}

function Totals({ files }: { files: FileChange[] }) {
  const sum = (count: (file: FileChange) => number | boolean | undefined) =>
    files.reduce((total, file) => total + Number(count(file) ?? 0), 0);
  const cut = sum((file) => file.truncated);
  const binary = sum((file) => file.binary);
  return (
    <span className="flex flex-wrap items-center gap-x-3 font-normal text-warning text-xs">
      <LineCounts additions={sum((file) => file.additions)} deletions={sum((file) => file.deletions)} />
      {cut > 0 && <span>{plural(cut, 'diff')} cut</span>}
      {binary > 0 && <span>{plural(binary, 'binary file')}</span>}
    </span>
  );
}

export function FileList({ section }: { section: EvidenceSection & { kind: 'files' } }) {
  const { files } = section;
  const [shown, setShown] = useState(FIRST_FILES);
  const [filter, setFilter] = useState('');
  const [preferredView, setView] = usePreference('diff-view', ['unified', 'split']);
  const wide = useWideScreen();
  const wanted = useDeferredValue(filter).toLowerCase();
  const matching = useMemo(
    () =>
      files
        .filter((file) => file.path.toLowerCase().includes(wanted))
        .sort((a, b) => Number(needsAttention(b)) - Number(needsAttention(a))),
    [files, wanted],
  );
  const open = openAtFirst(matching.slice(0, FIRST_FILES));

  const tools = (
    <>
      {files.length > FILTER_FROM_FILES && (
        <Input
          type="search"
          aria-label="Filter files"
          placeholder="Filter files"
          className="h-7! sm:max-w-40"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {wide && files.some((file) => file.patch) && (
        <Segmented
          label="Diff layout"
          value={preferredView}
          options={{ unified: 'Unified', split: 'Split' }}
          onChange={setView}
        />
      )}
    </>
  );

  return (
    <EvidenceFrame
      section={section}
      listed={files.length}
      summary={files.length > 1 && <Totals files={files} />}
      tools={tools}
    >
      {matching.length === 0 ? (
        <p className="p-3 text-muted">No file matches.</p>
      ) : (
        <ul className="divide-y">
          {matching.slice(0, shown).map((file) => (
            <FileRow
              key={`${file.status} ${file.path}`}
              file={file}
              view={wide ? preferredView : 'unified'}
              startsOpen={open.has(file)}
            />
          ))}
        </ul>
      )}
      <ShowMore noun="file" hidden={matching.length - shown} step={250} onShow={(more) => setShown(shown + more)} />
    </EvidenceFrame>
  );
}
