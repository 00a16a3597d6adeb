import clsx from 'clsx';
import { ChevronRight, Cloud, GitBranch, Locate, type LucideIcon } from 'lucide-react';
import type { Effect } from '../../../server/tools/plan';
import { shortHash } from '../../_ui/format';
import { Untrusted } from '../../_ui/untrusted';

const DOTS = {
  before: 'border-muted',
  after: 'border-accent bg-accent',
  absent: 'border-muted border-dotted',
  deleted: 'border-danger border-dotted',
};

interface Position {
  dot: keyof typeof DOTS;
  label: string;
}

interface Move {
  icon: LucideIcon;
  name: string;
  remote?: string;
  before: Position;
  after: Position;
}

const shorten = (target: string) =>
  /^[0-9a-f]{40,}$/.test(target) ? shortHash(target) : target.replace(/^refs\/(heads|remotes)\//, '');

function movesOf(effect: Effect): Move[] {
  if (effect.kind !== 'ref' && effect.kind !== 'head') return [];
  const before: Position = effect.from
    ? { dot: 'before', label: shorten(effect.from) }
    : { dot: 'absent', label: 'none' };
  const after: Position = { dot: 'after', label: effect.to ? shorten(effect.to) : 'new commit' };
  if (effect.kind === 'head') return [{ icon: Locate, name: 'HEAD', before, after }];
  return [
    {
      icon: effect.remote ? Cloud : GitBranch,
      name: shorten(effect.ref),
      remote: effect.remote,
      before,
      after: effect.change === 'delete' ? { dot: 'deleted', label: 'deleted' } : after,
    },
  ];
}

function Point({ dot, label }: Position) {
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      <span className={clsx('size-2.5 shrink-0 rounded-full border-2', DOTS[dot])} />
      <Untrusted
        text={label}
        mono
        truncate
        className={clsx(dot === 'deleted' ? 'text-danger' : dot !== 'after' && 'text-muted')}
      />
    </span>
  );
}

/** Where each ref that the plan moves points before and after. */
export function RefPicture({ effects }: { effects: Effect[] }) {
  const moves = effects.flatMap(movesOf);
  if (moves.length === 0) return null;
  return (
    <div className="bg-subtle px-3 py-2">
      <table aria-label="Refs that move" className="w-full table-fixed text-left">
        <thead className="text-muted text-xs *:*:font-normal">
          <tr>
            <th scope="col" className="md:w-2/5">
              Ref
            </th>
            <th scope="col">Before</th>
            <th scope="col">After</th>
          </tr>
        </thead>
        <tbody className="*:*:py-1 *:*:pr-2">
          {moves.map(({ icon: Icon, name, remote, before, after }) => (
            <tr key={`${name} ${remote}`}>
              <th scope="row" className="font-medium">
                <span className="flex items-center gap-1.5">
                  <Icon className="size-3.5 text-muted" />
                  <Untrusted text={name} mono className="min-w-0" />
                  {remote && <span className="font-normal text-muted text-xs max-sm:sr-only">remote</span>}
                </span>
              </th>
              <td>
                <span className="flex items-center text-muted/50">
                  <Point {...before} />
                  <span className="ml-2 min-w-2 flex-1 border-current border-t" />
                  <ChevronRight className="-ml-2 size-3.5" />
                </span>
              </td>
              <td>
                <Point {...after} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
