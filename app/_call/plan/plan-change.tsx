import { RefreshCw } from 'lucide-react';
import type { Plan } from '../../../server/tools/plan';
import { Notice } from '../../_ui/notice';
import { Facts } from '../../_ui/page-layout';
import { Untrusted } from '../../_ui/untrusted';

const statementsOf = (plan: Plan) =>
  new Set([
    plan.summary,
    plan.command,
    ...plan.effects.map((effect) => effect.message),
    ...plan.warnings.map((warning) => warning.message),
    ...(plan.remote ? [`Remote ${plan.remote}`] : []),
    ...(plan.oldCommit ? [`From commit ${plan.oldCommit}`] : []),
    ...(plan.newCommit ? [`To commit ${plan.newCommit}`] : []),
  ]);

function statementsOnlyIn(plan: Plan, other: Plan) {
  const shared = statementsOf(other);
  const own = [...statementsOf(plan)].filter((statement) => !shared.has(statement));
  return own.length > 0 ? <Untrusted text={own.join('\n')} multiline /> : null;
}

export function PlanChange({ earlier, plan }: { earlier: Plan; plan: Plan }) {
  const gone = statementsOnlyIn(earlier, plan);
  const added = statementsOnlyIn(plan, earlier);
  return (
    <Notice tone="warning" icon={RefreshCw} title="The plan changed after it was approved, so that plan did not run">
      <div className="mt-1">
        {gone || added ? (
          <Facts
            entries={[
              ['Was', gone && <del className="text-muted no-underline">{gone}</del>],
              ['Now', added && <ins className="no-underline">{added}</ins>],
            ]}
          />
        ) : (
          'The steps read the same, but the content they act on is different. Read the changes again.'
        )}
      </div>
    </Notice>
  );
}
