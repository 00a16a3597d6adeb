import { memo } from 'react';
import type { Evidence } from '../../../server/tools/plan';
import { CommitList } from './commit-list';
import { FileList } from './file-list';

/** What would be lost comes first. */
export const EvidenceView = memo(function EvidenceView({ evidence }: { evidence: Evidence }) {
  return evidence
    .filter((section) => section.total > 0)
    .sort((a, b) => Number(b.lost ?? false) - Number(a.lost ?? false))
    .map((section) =>
      section.kind === 'commits' ? (
        <CommitList key={`commits ${section.title}`} section={section} />
      ) : (
        <FileList key={`files ${section.title}`} section={section} />
      ),
    );
});
