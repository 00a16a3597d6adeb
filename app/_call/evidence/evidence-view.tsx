import { Trash2 } from 'lucide-react';
import { memo } from 'react';
import type { Evidence, EvidenceSection } from '../../../server/tools/plan';
import { Badge } from '../../_ui/badge';
import { formatNumber } from '../../_ui/format';
import { Notice } from '../../_ui/notice';
import { Section } from '../../_ui/page-layout';
import { Untrusted } from '../../_ui/untrusted';
import { CommitList } from './commit-list';
import { FileList } from './file-list';

function EvidencePart({ section }: { section: EvidenceSection }) {
  const listed = section.kind === 'commits' ? section.commits.length : section.files.length;
  return (
    <Section
      title={
        <>
          <Untrusted text={section.title} className={section.lost ? 'text-danger' : undefined} />
          <Badge tone={section.lost ? 'danger' : 'neutral'} icon={section.lost ? Trash2 : undefined}>
            {formatNumber(section.total)}
          </Badge>
        </>
      }
    >
      {listed < section.total && (
        <Notice tone="warning">
          Only {formatNumber(listed)} of {formatNumber(section.total)} {section.kind} are listed. The call acts on all
          of them.
        </Notice>
      )}
      {section.kind === 'commits' ? <CommitList commits={section.commits} /> : <FileList files={section.files} />}
    </Section>
  );
}

/** What would be lost comes first. */
export const EvidenceView = memo(function EvidenceView({ evidence }: { evidence: Evidence }) {
  return evidence
    .filter((section) => section.total > 0)
    .sort((a, b) => Number(b.lost ?? false) - Number(a.lost ?? false))
    .map((section) => <EvidencePart key={`${section.kind} ${section.title}`} section={section} />);
});
