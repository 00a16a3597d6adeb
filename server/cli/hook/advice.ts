import type { ToolName } from '../../tools/registry';
import type { GitCommand } from './git-commands';

/** What to do in place of a command that writes; undefined for one that only reads. */
type Advice = string | undefined;

const use = (...tools: ToolName[]) => `Use the countersign MCP tool ${tools.join(', then ')} instead.`;
const NO_TOOL = 'Countersign has no tool for it. Reach the goal with its other tools, or ask the user to run it.';

const has = (args: string[], pattern: RegExp) => args.some((arg) => pattern.test(arg));
const operands = (args: string[]) => args.filter((arg) => !arg.startsWith('-'));
/** For commands whose first operand says what they do. `""` stands for none. */
const unlessAction = (args: string[], ...reads: string[]) =>
  reads.includes(operands(args)[0] ?? '') ? undefined : NO_TOOL;

const DRY_RUN = /^(--dry-run|-[a-z]*n[a-z]*)$/;
const LISTING = /^(-l|--list|--(no-)?(contains|merged)|--points-at|--format|--sort)(=|$)/;

function branch(args: string[]): Advice {
  if (has(args, /^(--delete|-[a-z]*d[a-z]*)$/i)) return use('git_branch_delete');
  if (has(args, /^(-[mMcCuf]|--(move|copy|force|set-upstream-to|unset-upstream|edit-description))(=|$)/))
    return NO_TOOL;
  return operands(args).length === 0 || has(args, LISTING) || has(args, /^-[arv]*[arl]v*$/)
    ? undefined
    : use('git_branch');
}

function checkout(args: string[]): Advice {
  if (has(args, /^(-[bBcC]|--create|--force-create)$/)) return use('git_branch', 'git_checkout');
  return has(args, /^(--|\.|--ours|--theirs)$/) ? use('git_restore') : use('git_checkout');
}

function config(args: string[]): Advice {
  if (has(args, /^(--get|--list$|-l$)/) || ['get', 'list'].includes(operands(args)[0] ?? '')) return undefined;
  const values = operands(args).length - Number(has(args, /^(-f|--file|--type|--default|--blob)$/));
  return values > 1 || has(args, /^(--(unset|remove|edit)|-e$)/) ? NO_TOOL : undefined;
}

function tag(args: string[]): Advice {
  return operands(args).length === 0 || has(args, LISTING) || has(args, /^(-n\d*|-v|--verify)$/) ? undefined : NO_TOOL;
}

const ADVICE: Record<string, string | ((args: string[]) => Advice)> = {
  clone: use('git_clone'),
  commit: (args) => (has(args, /^--amend$/) ? use('git_reset', 'git_commit') : use('git_commit')),
  merge: (args) =>
    has(args, /^--abort$/) ? use('git_reset') : use(has(args, /^--continue$/) ? 'git_commit' : 'git_merge'),
  restore: use('git_restore'),
  fetch: use('git_fetch'),
  pull: use('git_pull'),
  push: use('git_push'),
  stage: use('git_add'),
  add: (args) => (has(args, DRY_RUN) ? undefined : use('git_add')),
  reset: (args) => use(has(args, /^--$/) ? 'git_restore' : 'git_reset'),
  rm: 'Delete the files with plain rm, and stage that with the countersign MCP tool git_add.',
  mv: 'Move the files with plain mv, and stage both paths with the countersign MCP tool git_add.',
  branch,
  checkout,
  switch: checkout,
  config,
  tag,
  stash([action = '']) {
    if (['list', 'show'].includes(action)) return undefined;
    return ['drop', 'clear', 'branch', 'store'].includes(action) ? NO_TOOL : use('git_stash');
  },
  clean: (args) => (has(args, DRY_RUN) ? undefined : NO_TOOL),
  apply: (args) => (has(args, /^(--index|--cached|--3way|-3)$/) && !has(args, /^--check$/) ? NO_TOOL : undefined),
  reflog: ([action = '']) => (['expire', 'delete', 'drop', 'write'].includes(action) ? NO_TOOL : undefined),
  remote: (args) => (args[0] === 'update' ? use('git_fetch') : unlessAction(args, '', 'show', 'get-url')),
  worktree: (args) => unlessAction(args, '', 'list'),
  submodule: (args) => unlessAction(args, '', 'status', 'summary'),
  notes: (args) => unlessAction(args, '', 'list', 'show'),
  bisect: (args) => unlessAction(args, '', 'log', 'visualize', 'view', 'terms'),
  'sparse-checkout': (args) => unlessAction(args, '', 'list'),
  lfs: (args) => unlessAction(args, '', 'ls-files', 'status', 'env', 'version', 'track', 'locks', 'logs', 'pointer'),
  'symbolic-ref': (args) => (operands(args).length > 1 || has(args, /^(-d|--delete)$/) ? NO_TOOL : undefined),
};

const OTHER_WRITES = new Set([
  ...['rebase', 'cherry-pick', 'revert', 'am', 'subtree', 'filter-branch', 'filter-repo', 'replace', 'fast-import'],
  ...['update-ref', 'update-index', 'read-tree', 'checkout-index', 'send-pack', 'gc', 'prune', 'repack', 'mergetool'],
]);

const COMMON_READS = new Set([
  ...['status', 'diff', 'log', 'show', 'blame', 'grep', 'rev-parse', 'rev-list', 'ls-files', 'ls-tree', 'cat-file'],
  ...['describe', 'shortlog', 'merge-base', 'for-each-ref', 'show-ref', 'check-ignore', 'ls-remote', 'help', 'version'],
]);

/** Any other verb may be an alias. */
export const isKnownVerb = (verb: string): boolean =>
  Object.hasOwn(ADVICE, verb) || OTHER_WRITES.has(verb) || COMMON_READS.has(verb);

export function adviceFor({ verb, args }: GitCommand): Advice {
  if (['--help', '-h'].includes(args[0] ?? '')) return undefined;
  if (!Object.hasOwn(ADVICE, verb)) return OTHER_WRITES.has(verb) ? NO_TOOL : undefined;
  const advice = ADVICE[verb];
  return typeof advice === 'function' ? advice(args) : advice;
}
