import { GitCommitHorizontal } from 'lucide-react';
import { useState } from 'react';
import type { EvidenceSection } from '../../../server/tools/plan';
import { shortHash } from '../../_ui/format';
import { Time } from '../../_ui/time';
import { Untrusted } from '../../_ui/untrusted';
import { EvidenceFrame } from './evidence-frame';
import { ShowMore } from './show-more';

export function CommitList({ section }: { section: EvidenceSection & { kind: 'commits' } }) {
  const { commits } = section;
  const [shown, setShown] = useState(20);
  return (
    <EvidenceFrame section={section} listed={commits.length}>
      <ol className="divide-y">
        {commits.slice(0, shown).map(({ hash, subject, author, date }) => (
          <li key={hash} className="flex flex-wrap items-start gap-x-3 px-3 py-1.5">
            <span className="flex min-w-0 flex-1 basis-64 gap-2">
              <GitCommitHorizontal className="mt-0.5 text-muted" />
              <Untrusted text={subject} className="min-w-0" />
            </span>
            <span className="flex min-w-0 items-baseline gap-3 pl-6 text-muted text-xs/5">
              <Untrusted text={author} truncate className="max-w-40" />
              <Time at={date} />
              <code title={hash}>{shortHash(hash)}</code>
            </span>
          </li>
        ))}
      </ol>
      <ShowMore noun="commit" hidden={commits.length - shown} step={200} onShow={(more) => setShown(shown + more)} />
    </EvidenceFrame>
  );
}
