import { GitBranch, ShieldCheck, TriangleAlert } from 'lucide-react';
import type { Outputs } from '../../_data/trpc';
import { Badge } from '../../_ui/badge';
import { plural, shortHash } from '../../_ui/format';
import { Untrusted } from '../../_ui/untrusted';

export type Repository = Outputs['repositories']['list']['items'][number];

export function CurrentBranch({ repository: { branch, head } }: { repository: Repository }) {
  if (!branch && !head) return <span className="text-muted">Unknown</span>;
  return (
    <span className="flex items-baseline gap-1.5">
      <GitBranch className="size-3.5 self-center text-muted" />
      <Untrusted text={branch ?? 'detached'} mono truncate />
      {head && <code className="text-muted text-xs">{shortHash(head)}</code>}
    </span>
  );
}

export function StateBadges({ repository: { problem, operation, outsideMoves, trusted } }: { repository: Repository }) {
  return (
    <>
      {problem && <Badge tone="danger">Cannot be read</Badge>}
      {operation && <Badge tone="warning">{operation} in progress</Badge>}
      {outsideMoves.length > 0 && (
        <Badge tone="warning" icon={TriangleAlert}>
          Moved outside the gate
        </Badge>
      )}
      {trusted.length > 0 && <Badge icon={ShieldCheck}>{plural(trusted.length, 'trusted key')}</Badge>}
    </>
  );
}
