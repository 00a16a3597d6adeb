import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EvidenceSection } from '../../../server/tools/plan';
import { Badge } from '../../_ui/badge';
import { formatNumber } from '../../_ui/format';
import { Notice } from '../../_ui/notice';
import { Card, Section } from '../../_ui/page-layout';
import { Untrusted } from '../../_ui/untrusted';

interface EvidenceFrameProps {
  section: EvidenceSection;
  listed: number;
  summary?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}

export function EvidenceFrame({
  section: { title, lost, total, kind },
  listed,
  summary,
  tools,
  children,
}: EvidenceFrameProps) {
  const heading = (
    <>
      <Untrusted text={title} className={lost ? 'text-danger' : undefined} />
      <Badge tone={lost ? 'danger' : 'neutral'} icon={lost ? Trash2 : undefined}>
        {formatNumber(total)}
      </Badge>
      {summary}
    </>
  );
  return (
    <Section title={heading} actions={tools}>
      {listed < total && (
        <Notice tone="warning">
          Only {formatNumber(listed)} of {formatNumber(total)} {kind} are listed. The call acts on all of them.
        </Notice>
      )}
      <Card className="divide-y overflow-clip">{children}</Card>
    </Section>
  );
}
