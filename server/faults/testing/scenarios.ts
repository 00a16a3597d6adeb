import type { CallableName } from '../../tools/registry';

export interface Scenario {
  name: string;
  tool: CallableName;
  /** `ORIGIN` and `COPY` stand for the site's remote and for a path in it that is free. */
  params: object;
  /** Runs in `app`, on main, which origin has too. Branch `side` has a commit that main lacks. */
  prepare?: string;
}

const DIRTY = 'echo staged >>a; git add a; echo unstaged >>b; echo untracked >new';
const BEHIND =
  'echo theirs >theirs; git add .; git commit -qm theirs; git push -q; git reset -q --hard HEAD~1; git update-ref refs/remotes/origin/main HEAD';

const scenario = (tool: CallableName, params: object, prepare?: string, variant = ''): Scenario => ({
  name: `${tool} ${variant}`.trim(),
  tool,
  params,
  prepare,
});

export const WRITES = [
  scenario('git_clone', { url: 'ORIGIN', path: 'COPY' }),
  scenario('git_branch', { name: 'topic' }),
  scenario('git_checkout', { ref: 'side' }),
  scenario('git_add', { paths: ['b', 'new'] }, DIRTY),
  scenario('git_commit', { message: 'staged' }, DIRTY),
  scenario('git_commit', { message: 'named', files: ['b'] }, DIRTY, 'of files'),
  scenario('git_merge', { branch: 'side' }),
  scenario('git_reset', { mode: 'hard', ref: 'HEAD~1' }, DIRTY, 'hard'),
  scenario('git_reset', { mode: 'mixed', ref: 'HEAD~1' }, DIRTY, 'mixed'),
  scenario('git_restore', { paths: ['b'] }, DIRTY),
  scenario('git_stash', { action: 'push', includeUntracked: true }, DIRTY, 'push'),
  scenario('git_stash', { action: 'pop' }, `${DIRTY}; git stash -qu`, 'pop'),
  scenario('git_branch_delete', { name: 'side' }),
  scenario('git_fetch', {}, BEHIND),
  scenario('git_pull', {}, BEHIND),
  scenario('git_push', {}, 'echo ours >ours; git add .; git commit -qm ours'),
];

export const READS = [
  scenario('git_status', {}, DIRTY),
  scenario('git_diff', {}, DIRTY),
  scenario('git_log', {}),
  scenario('git_show', { ref: 'HEAD' }),
  scenario('git_branch_list', {}),
];

/** Its parameters are those of the hard reset that it takes back. */
export const UNDO = scenario('undo', { mode: 'hard', ref: 'HEAD~1' }, DIRTY);
