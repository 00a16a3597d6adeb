import { BRANCHES, shortId } from '../git/ref-names';
import type { Head } from '../git/refs';
import type { TreeChange } from '../git/tree-changes';
import type { Target } from './checkout-target';
import { commandLine } from './command-line';
import { commitList } from './evidence/commits';
import type { Effect, Evidence, Warning } from './plan';
import type { Description, ToolContext } from './tool';

const MAX_LISTED_FILES = 1000;
const STATUS_NAMES = { A: 'added', D: 'deleted', M: 'modified', T: 'type-changed' } as const;

export interface Switch {
  head: Head;
  target: Target;
  changes: TreeChange[];
  /** Commits that only the detached HEAD reaches. */
  stranded: string[];
}

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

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
  const effects: Effect[] = [];
  if (remote) {
    const message = `Create branch ${branch} at ${shortId(commit)}, tracking ${remote}/${branch}`;
    effects.push({ kind: 'ref', change: 'create', ref: to, from: null, to: commit, message });
  }
  effects.push({
    kind: 'head',
    from: head.ref ?? head.commit ?? '',
    to,
    message: `Move HEAD to ${branch ?? shortId(commit)}`,
  });
  if (changes.length > 0) {
    effects.push({
      kind: 'files',
      area: 'worktree',
      count: changes.length,
      message: `Update ${count(changes.length, 'file')}`,
    });
  }
  return effects;
}

export async function describeSwitch(context: ToolContext, move: Switch): Promise<Omit<Description, 'undoable'>> {
  const { head, target, changes, stranded } = move;
  const warnings: Warning[] = [];
  const evidence: Evidence = [];
  if (stranded.length > 0) {
    const message = `Leaves behind ${count(stranded.length, 'commit')} that no branch or tag holds.`;
    warnings.push({ level: 'danger', code: 'strands-commits', message });
    evidence.push(await commitList(context, { title: 'Commits left behind', lost: true, ids: stranded }));
  }
  if (!target.branch) {
    warnings.push({
      level: 'note',
      code: 'detached-head',
      message: 'HEAD will be detached: new commits go on no branch.',
    });
  }
  if (changes.length > 0) {
    if (context.repo.isPartial) {
      const message = 'This is a partial clone, so git may fetch missing files from its remote.';
      warnings.push({ level: 'note', code: 'may-fetch', message });
    }
    const files = changes
      .slice(0, MAX_LISTED_FILES)
      .map(({ path, status }) => ({ path, status: STATUS_NAMES[status] }));
    evidence.push({ kind: 'files', title: 'Files that change', total: changes.length, files });
  }
  return {
    ...headline(move),
    effects: effectsOf(move),
    warnings,
    evidence,
    ...(target.branch && { branch: target.branch }),
    ...(head.commit && { oldCommit: head.commit }),
    newCommit: target.commit,
  };
}
