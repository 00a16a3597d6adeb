import { BRANCHES, shortId } from '../git/ref-names';
import type { Head } from '../git/refs';
import type { TreeChange } from '../git/tree-changes';
import type { Target } from './checkout-target';
import { commandLine } from './command-line';
import type { Effect } from './plan';
import type { Description, ToolContext } from './tool';
import { describeStranded } from './writing/lost-work';
import { fileEffects, notes, refEffects } from './writing/wording';

const MAX_LISTED_FILES = 1000;
const STATUS_NAMES = { A: 'added', D: 'deleted', M: 'modified', T: 'type-changed' } as const;

export interface Switch {
  head: Head;
  target: Target;
  changes: TreeChange[];
  /** Commits that only the detached HEAD reaches. */
  stranded: string[];
}

export const staysPut = ({ head, target }: Pick<Switch, 'head' | 'target'>): boolean =>
  head.branch === target.branch && head.commit === target.commit;

function headline({ head, target }: Switch): Pick<Description, 'summary' | 'command'> {
  const { branch, remote, commit } = target;
  const command = !branch
    ? commandLine('switch', '--detach', commit)
    : remote
      ? commandLine('switch', '--create', branch, '--track', `${remote}/${branch}`)
      : commandLine('switch', branch);
  const from = head.branch ?? shortId(head.commit ?? '');
  if (staysPut({ head, target })) return { command, summary: `Stay on ${from}` };
  if (!branch) return { command, summary: `Switch from ${from} to commit ${shortId(commit)}, detaching HEAD` };
  if (!remote) return { command, summary: `Switch from ${from} to ${branch}` };
  return { command, summary: `Create branch ${branch}, tracking ${remote}/${branch}, and switch to it` };
}

function effectsOf({ head, target, changes }: Switch): Effect[] {
  if (staysPut({ head, target })) return [];
  const { branch, remote, commit } = target;
  const to = branch ? BRANCHES + branch : commit;
  return [
    ...(remote ? refEffects(to, null, commit) : []),
    { kind: 'head', from: head.ref ?? head.commit ?? '', to, message: `Moves HEAD to ${branch ?? shortId(commit)}` },
    ...fileEffects('index', changes.length),
    ...fileEffects('worktree', changes.length),
  ];
}

export async function describeSwitch(context: ToolContext, move: Switch): Promise<Omit<Description, 'undoable'>> {
  const { head, target, changes } = move;
  const stranded = await describeStranded(context, move.stranded);
  const files = changes.slice(0, MAX_LISTED_FILES).map(({ path, status }) => ({ path, status: STATUS_NAMES[status] }));
  return {
    ...headline(move),
    effects: effectsOf(move),
    warnings: [
      ...stranded.warnings,
      ...notes('detached-head', !target.branch && 'HEAD will be detached: new commits go on no branch.'),
    ],
    evidence: [...stranded.evidence, { kind: 'files', title: 'Files that change', total: changes.length, files }],
    ...(target.branch && { branch: target.branch }),
    ...(head.commit && { oldCommit: head.commit }),
    newCommit: target.commit,
  };
}
