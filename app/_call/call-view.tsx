import { SearchX } from 'lucide-react';
import type { Call } from '../../server/calls/call';
import { isUnfinished } from '../_data/inbox';
import { refusalOf } from '../_data/trpc';
import { HostDownNotice } from '../_hosts/host-down-notice';
import { CopyField } from '../_ui/copy';
import { Notice } from '../_ui/notice';
import { ScrollArea } from '../_ui/page-layout';
import { EmptyState, Loaded } from '../_ui/states';
import { CallHeading } from './call-heading';
import { Cautions } from './cautions';
import { DecisionBar } from './decision/decision-bar';
import { EvidenceView } from './evidence/evidence-view';
import { Outcome } from './outcome';
import { Effects } from './plan/effects';
import { PlanChange } from './plan/plan-change';
import { Warnings } from './plan/warnings';
import { AgentWords, RawDetails } from './request';
import { Timeline } from './timeline';
import { useReview } from './use-review';

interface CallViewProps {
  id: string;
  /** Calls are selected for a bulk decision, which then has the buttons and the keys. */
  inBulk?: boolean;
  /** Called with the server's answer to this person's decision. */
  onDecided?(call: Call): void;
}

/** The evidence over the decision bar. Give it the call's id as its `key`. */
export function CallView({ id, inBulk, onDecided }: CallViewProps) {
  const { call, detail, evidence } = useReview(id);

  if (refusalOf(detail.error) === 'not-found') {
    return (
      <EmptyState icon={SearchX} title="No such call">
        This server has no record of it. Check that the link is complete.
      </EmptyState>
    );
  }
  if (!call) return <Loaded query={detail}>{() => null}</Loaded>;

  const { plan, previousPlan } = call;
  return (
    <>
      {/* A new plan is read from the top. */}
      <ScrollArea key={`review ${plan?.digest}`} label="Call">
        <article className="mx-auto flex max-w-6xl flex-col gap-6 p-4 md:p-6">
          <CallHeading call={call} />
          <div className="flex flex-col gap-2">
            <HostDownNotice call={call} />
            <Outcome call={call} detail={detail.data} />
            {plan && <CopyField bounded label="command" text={plan.command} />}
            {plan && previousPlan && isUnfinished(call) && <PlanChange earlier={previousPlan} plan={plan} />}
            {plan && <Warnings warnings={plan.warnings} />}
            {detail.data && call.status === 'pending' && <Cautions call={call} detail={detail.data} />}
          </div>
          {plan && <Effects plan={plan} />}
          {plan && (
            <Loaded query={evidence}>
              {(sections) =>
                sections ? (
                  <EvidenceView evidence={sections} />
                ) : (
                  <Notice>The commits and diffs of this call were purged. Their hash stays in the audit log.</Notice>
                )
              }
            </Loaded>
          )}
          <Loaded query={detail}>
            {(loaded) => (
              <>
                <AgentWords {...loaded} />
                <Timeline events={loaded.timeline} />
                <RawDetails {...loaded} />
              </>
            )}
          </Loaded>
        </article>
      </ScrollArea>
      <DecisionBar
        call={call}
        inBulk={inBulk}
        shown={detail.data !== undefined && evidence.data !== undefined}
        detail={detail.data}
        onDecided={onDecided}
      />
    </>
  );
}
