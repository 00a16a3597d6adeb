import { Pause, Undo2 } from 'lucide-react';
import type { Call } from '../../server/calls/call';
import { CallLink } from '../_ui/call-link';
import { Notice } from '../_ui/notice';
import { STATUS_LOOKS } from '../_ui/status';
import { Untrusted } from '../_ui/untrusted';
import { RunProgress } from './run-progress';
import { TrustConfig } from './trust-config';
import type { CallDetail } from './use-review';

function Failure({ call, error }: { call: Call; error: NonNullable<Call['error']> }) {
  const { label, tone, icon } = STATUS_LOOKS[call.status];
  const conflicts = Array.isArray(error.conflicts) ? error.conflicts.map(String) : [];
  return (
    <Notice tone={tone} icon={icon} title={call.status === 'failed' ? `${label}: ${error.code}` : label}>
      <Untrusted text={error.message} multiline />
      {conflicts.length > 0 && (
        <ul aria-label="Conflicts" className="mt-1 list-disc pl-4">
          {conflicts.map((path) => (
            <li key={path}>
              <Untrusted text={path} mono />
            </li>
          ))}
        </ul>
      )}
      {error.code === 'unsafe-repo' && <TrustConfig callId={call.id} error={error} />}
    </Notice>
  );
}

function Success({ call }: { call: Call }) {
  const message = call.result?.message;
  return (
    <Notice tone="success" title="Succeeded">
      {typeof message === 'string' && <Untrusted text={message} multiline />}
      {call.actionClass === 'vcs.read' && 'What a read returned is never stored, only its size and hash.'}
    </Notice>
  );
}

function UndoLink({ id, children }: { id: string; children: string }) {
  return (
    <Notice icon={Undo2}>
      <CallLink id={id} className="link">
        {children}
      </CallLink>
    </Notice>
  );
}

/** How the call is going or how it ended. */
export function Outcome({ call, detail }: { call: Call; detail: CallDetail | undefined }) {
  return (
    <>
      {detail?.held && call.status === 'approved' && (
        <Notice tone="warning" icon={Pause} title="Paused">
          This call is approved. It runs when its agent is resumed, unless it expires first.
        </Notice>
      )}
      {call.status === 'running' && <RunProgress call={call} loaded={detail?.progress} />}
      {call.status === 'succeeded' && <Success call={call} />}
      {call.error && <Failure call={call} error={call.error} />}
      {detail?.undoneBy && <UndoLink id={detail.undoneBy}>This call was undone. See the undo.</UndoLink>}
      {call.undoOf && <UndoLink id={call.undoOf}>This is an undo. See the original call.</UndoLink>}
    </>
  );
}
