import { useMutation } from '@tanstack/react-query';
import { memo, useEffect, useRef, useState } from 'react';
import { toast } from 'sonner';
import type { Call } from '../../server/calls/call';
import { ReasonField } from '../_call/decision/deny';
import { useSettled } from '../_call/decision/use-settled';
import { client } from '../_data/trpc';
import { Button } from '../_ui/button';
import { CallLink, headlineOf } from '../_ui/call-link';
import { Dialog, DialogActions } from '../_ui/dialog';
import { Form } from '../_ui/form';
import { formatNumber, plural } from '../_ui/format';
import { FormError, Notice } from '../_ui/notice';
import { Card, ScrollArea } from '../_ui/page-layout';
import { Untrusted } from '../_ui/untrusted';
import { outcomeOf } from './decision-outcome';
import { useBulkCautions } from './use-bulk-cautions';

type Verdict = 'approve' | 'deny';

/** Answers with why the call did not go through, if it did not. */
async function decide({ id, plan }: Call, verdict: Verdict, reason?: string): Promise<string | undefined> {
  try {
    if (verdict === 'deny') return void (await client.calls.deny.mutate({ id, reason }));
    const answer = await client.calls.approve.mutate({ id, digest: plan?.digest ?? '' });
    return answer.status === 'pending' ? `${outcomeOf(answer)}.` : answer.error?.message;
  } catch (error) {
    return (error as Error).message;
  }
}

interface CallLineProps {
  call: Call;
  cautions?: string;
  problem?: string;
}

const CallLine = memo(function CallLine({ call, cautions, problem }: CallLineProps) {
  const notes = call.plan?.warnings.map(({ message }) => message) ?? [];
  return (
    <li className="flex flex-col px-3 py-1.5">
      <Untrusted text={headlineOf(call)} className="font-medium" />
      <Untrusted
        text={[call.agent, call.repo, call.remote].filter(Boolean).join(' · ')}
        className="text-muted text-xs"
      />
      {notes.length > 0 && <Untrusted text={notes.join('\n')} multiline className="text-warning text-xs" />}
      {cautions && <p className="font-medium text-warning text-xs">{cautions}</p>}
      {problem && (
        <p className="text-danger text-xs">
          <Untrusted text={problem} multiline />{' '}
          <CallLink id={call.id} className="link">
            Open
          </CallLink>
        </p>
      )}
    </li>
  );
});

interface BulkDialogProps {
  verdict: Verdict;
  calls: Call[];
  onDone(): void;
  onClose(): void;
}

export function BulkDialog({ verdict, calls, onDone, onClose }: BulkDialogProps) {
  const [verb, past] = verdict === 'approve' ? ['Approve', 'Approved'] : ['Deny', 'Denied'];
  const cautions = useBulkCautions(calls, verdict === 'approve');
  const settled = useSettled(cautions.isSuccess) || verdict === 'deny';
  const confirm = useRef<HTMLButtonElement>(null);
  const [sent, setSent] = useState(0);

  useEffect(() => {
    if (settled && verdict === 'approve') confirm.current?.focus();
  }, [settled, verdict]);

  const run = useMutation({
    // One at a time and oldest first, since a later call may build on an earlier one.
    async mutationFn(reason?: string) {
      const problems = new Map<Call, string>();
      for (const [index, call] of calls.entries()) {
        // The dialog was closed, which stops the rest.
        if (!confirm.current) break;
        const problem = await decide(call, verdict, reason);
        if (problem) problems.set(call, problem);
        setSent(index + 1);
      }
      return problems;
    },
  });

  function finish(problems: Map<Call, string>) {
    onDone();
    if (problems.size > 0) return;
    toast(`${past} ${plural(calls.length, 'call')}`);
    onClose();
  }

  const problems = run.data;
  return (
    <Dialog wide title={`${verb} ${plural(calls.length, 'call')}`} onClose={onClose}>
      <Form onSubmit={(field) => run.mutate(field('reason').trim() || undefined, { onSuccess: finish })}>
        {problems && (
          <Notice tone="danger" role="alert">
            {formatNumber(problems.size)} of {plural(calls.length, 'call')} did not go through.
          </Notice>
        )}
        {verdict === 'deny' && !problems && <ReasonField />}
        <Card className="flex max-h-[45dvh] overflow-hidden">
          <ScrollArea label="Selected calls">
            <ol className="divide-y">
              {(problems ? [...problems.keys()] : calls).map((call) => (
                <CallLine
                  key={call.id}
                  call={call}
                  cautions={cautions.data?.get(call.id)}
                  problem={problems?.get(call)}
                />
              ))}
            </ol>
          </ScrollArea>
        </Card>
        <FormError error={cautions.error} />
        {!problems && (
          <DialogActions>
            <Button
              ref={confirm}
              type="submit"
              variant={verdict === 'approve' ? 'primary' : 'danger'}
              disabled={!settled}
              busy={run.isPending || cautions.isFetching}
            >
              {run.isPending
                ? `${formatNumber(sent)} of ${formatNumber(calls.length)}`
                : `${verb} ${plural(calls.length, 'call')}`}
            </Button>
          </DialogActions>
        )}
      </Form>
    </Dialog>
  );
}
