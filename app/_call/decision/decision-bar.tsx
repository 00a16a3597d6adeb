import { Clock } from 'lucide-react';
import type { Call } from '../../../server/calls/call';
import { isUnfinished } from '../../_data/inbox';
import { useSession } from '../../_data/session';
import { GrantButton } from '../../_rules/grant-button';
import { STATUS_LOOKS, StatusIcon } from '../../_ui/status';
import { Time, TimeLeft } from '../../_ui/time';
import { type CallDetail, showNewer } from '../use-review';
import { Approve } from './approve';
import { Deny } from './deny';
import { Undo } from './undo';

const approversOf = ({ decisions }: Call) =>
  decisions.filter((decision) => decision.verdict === 'approve' && !decision.void).map(({ by }) => by);

/** A call that started may have changed files even though it failed, as on a conflict or a full disk. */
const mayBeUndone = (call: Call, { timeline, undoneBy }: CallDetail) =>
  call.plan?.undoable && !isUnfinished(call) && !undoneBy && timeline.some(({ data }) => data.status === 'running');

function Standing({ call }: { call: Call }) {
  const { status, ruling, expiresAt, finishedAt } = call;
  if (status !== 'pending') {
    return (
      <>
        <StatusIcon status={status} />
        {status === 'approved' ? 'Approved, waiting to start' : STATUS_LOOKS[status].label}
        {finishedAt && <Time at={finishedAt} />}
      </>
    );
  }
  return (
    <>
      <Clock />
      {expiresAt && <TimeLeft until={expiresAt} />}
      {ruling && ruling.approvals > 1 && (
        <span>· {`${approversOf(call).length} of ${ruling.approvals} approvals`}</span>
      )}
      {ruling?.notOwner && <span>· Not for the agent’s owner to approve</span>}
    </>
  );
}

interface DecisionBarProps {
  call: Call;
  shown: boolean;
  inBulk?: boolean;
  detail: CallDetail | undefined;
  onDecided?(call: Call): void;
}

export function DecisionBar({ call, shown, inBulk, detail, onDecided }: DecisionBarProps) {
  const { user, canDecide } = useSession();
  const { plan, status } = call;
  const approvable = status === 'pending' && !approversOf(call).includes(user.email);
  function onAnswer(answer: Call) {
    showNewer(answer);
    onDecided?.(answer);
  }
  return (
    <section
      aria-label="Decision"
      className="flex min-h-14 shrink-0 flex-wrap items-center gap-2 border-t px-4 py-2 md:px-6"
    >
      <p className="mr-auto flex flex-wrap items-center gap-x-1.5 text-muted">
        <Standing call={call} />
      </p>
      {!canDecide && status === 'pending' && <p className="text-muted">An operator decides this call.</p>}
      {inBulk && <p className="text-muted">Clear the selection to decide one call.</p>}
      {canDecide && !inBulk && (status === 'pending' || (status === 'approved' && detail?.held)) && (
        <div className="flex items-center gap-2 max-sm:w-full">
          {plan && approvable && (
            <GrantButton key={`grant ${plan.digest}`} call={call} plan={plan} shown={shown} onAnswer={onAnswer} />
          )}
          <Deny call={call} onAnswer={onAnswer} />
          {plan && approvable && (
            <Approve key={plan.digest} call={call} plan={plan} shown={shown} onAnswer={onAnswer} />
          )}
        </div>
      )}
      {canDecide && detail && mayBeUndone(call, detail) && <Undo id={call.id} />}
    </section>
  );
}
