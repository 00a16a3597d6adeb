import { Dot, Files, GitBranch, Locate, ShieldOff, Undo2 } from 'lucide-react';
import type { Plan } from '../../../server/tools/plan';
import { Card, Section } from '../../_ui/page-layout';
import { Untrusted } from '../../_ui/untrusted';
import { RefPicture } from './ref-picture';

const ICONS = { ref: GitBranch, head: Locate, files: Files, other: Dot };

export function Effects({ plan }: { plan: Plan }) {
  if (plan.effects.length === 0) return null;
  const UndoIcon = plan.undoable ? Undo2 : ShieldOff;
  return (
    <Section
      title="Effects"
      actions={
        <span className="flex items-center gap-1 text-muted text-xs">
          <UndoIcon className="size-3.5" />
          {plan.undoable ? 'Can be undone' : 'Cannot be undone'}
        </span>
      }
    >
      <Card className="divide-y overflow-hidden">
        <RefPicture effects={plan.effects} />
        <ul className="flex flex-col gap-1 px-3 py-2">
          {plan.effects.map(({ kind, message }) => {
            const Icon = ICONS[kind];
            return (
              <li key={message} className="flex gap-1.5">
                <Icon className="mt-[3px] size-3.5 text-muted" />
                <Untrusted text={message} className="min-w-0" />
              </li>
            );
          })}
        </ul>
      </Card>
    </Section>
  );
}
