import { X } from 'lucide-react';
import { useState } from 'react';
import type { Call } from '../../server/calls/call';
import { Button } from '../_ui/button';
import { formatNumber } from '../_ui/format';
import { KeyHint } from '../_ui/kbd';
import { useKey } from '../_ui/use-key';
import { BulkDialog } from './bulk-dialog';
import type { Bulk } from './use-bulk';

export function BulkBar({ bulk }: { bulk: Bulk }) {
  // The dialog decides the plans as they were when it opened.
  const [asking, setAsking] = useState<{ verdict: 'approve' | 'deny'; calls: Call[] }>();
  const ask = (verdict: 'approve' | 'deny') => () => setAsking({ verdict, calls: bulk.calls });
  const enabled = bulk.calls.length > 0;
  useKey('a', ask('approve'), { enabled });
  useKey('d', ask('deny'), { enabled });
  useKey('escape', bulk.clear, { enabled });
  return (
    <>
      {enabled && (
        <section
          aria-label="Bulk decision"
          className="flex min-h-14 shrink-0 flex-wrap items-center gap-1.5 border-t bg-subtle px-2 py-2"
        >
          <Button variant="ghost" size="sm" icon={X} aria-label="Clear selection" onClick={bulk.clear} />
          <span className="font-medium text-xs">{formatNumber(bulk.calls.length)} selected</span>
          <button type="button" className="link mr-auto px-1 text-xs" aria-label="Select all" onClick={bulk.selectAll}>
            All
          </button>
          <Button size="sm" onClick={ask('deny')}>
            Deny <KeyHint>D</KeyHint>
          </Button>
          <Button size="sm" variant="primary" onClick={ask('approve')}>
            Approve <KeyHint>A</KeyHint>
          </Button>
        </section>
      )}
      {asking && <BulkDialog {...asking} onDone={bulk.clear} onClose={() => setAsking(undefined)} />}
    </>
  );
}
