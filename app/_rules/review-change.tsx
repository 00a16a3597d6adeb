import { ArrowRight } from 'lucide-react';
import type { Outputs } from '../_data/trpc';
import { Button } from '../_ui/button';
import { CallLink } from '../_ui/call-link';
import { DialogActions } from '../_ui/dialog';
import { formatNumber, plural } from '../_ui/format';
import { FormError, Notice } from '../_ui/notice';
import { Card } from '../_ui/page-layout';
import { StatusBadge } from '../_ui/status';
import { Table } from '../_ui/table';
import { Untrusted } from '../_ui/untrusted';
import { RuleSummary } from './rule-summary';

type Preview = Outputs['rules']['preview'];

interface ReviewChangeProps {
  preview: Preview;
  saving: { isPending: boolean; error: { message: string } | null };
  onBack?(): void;
  onSave(): void;
}

function PastCalls({ preview: { examined, changed, calls } }: { preview: Preview }) {
  if (examined === 0) return <Notice>There are no past calls to try this on yet.</Notice>;
  if (changed === 0)
    return <Notice>Tried on {plural(examined, 'recent call')}: none would have been decided differently.</Notice>;
  return (
    <>
      <Notice tone="warning">
        {formatNumber(changed)} of {plural(examined, 'recent call')} would have been decided differently.
        {changed > calls.length && ` These are the latest ${calls.length}.`}
      </Notice>
      <div className="max-h-72 overflow-y-auto">
        <Table
          label="Calls decided differently"
          rows={calls}
          rowKey={({ id }) => id}
          columns={[
            {
              header: 'Call',
              grow: true,
              cell: ({ id, summary }) => (
                <CallLink id={id} target="_blank" className="hover:underline">
                  <Untrusted text={summary} truncate />
                </CallLink>
              ),
            },
            { header: 'Agent', secondary: true, cell: ({ agent }) => <Untrusted text={agent} truncate /> },
            { header: 'What happened', secondary: true, cell: ({ status }) => <StatusBadge status={status} /> },
            {
              header: 'Ruling',
              cell: ({ before, after }) => (
                <span className="flex items-center gap-1.5">
                  <span className="text-muted">{before}</span>
                  <ArrowRight aria-label="becomes" className="size-3 text-muted" />
                  <span className="font-medium">{after}</span>
                </span>
              ),
            },
          ]}
        />
      </div>
    </>
  );
}

/** The last step of every change to the rules: what comes and goes, and what it would have done to past calls. */
export function ReviewChange({ preview, saving, onBack, onSave }: ReviewChangeProps) {
  const changes = [
    ...preview.removed.map((rule) => ({ verb: 'Removes', rule })),
    ...preview.added.map((rule) => ({ verb: 'Adds', rule })),
  ];
  return (
    <>
      <Card className="max-h-56 divide-y overflow-y-auto">
        {changes.length === 0 && <p className="px-3 py-2 text-muted">The rules stay as they are.</p>}
        {changes.map(({ verb, rule }) => (
          <div key={verb + JSON.stringify(rule)} className="flex items-baseline gap-3 px-3 py-2">
            <span className="w-14 shrink-0 text-muted text-xs">{verb}</span>
            <RuleSummary rule={rule} />
          </div>
        ))}
      </Card>
      <PastCalls preview={preview} />
      <FormError error={saving.error} />
      <DialogActions>
        {onBack && <Button onClick={onBack}>Back</Button>}
        <Button variant="primary" busy={saving.isPending} disabled={changes.length === 0} onClick={onSave}>
          Save
        </Button>
      </DialogActions>
    </>
  );
}
