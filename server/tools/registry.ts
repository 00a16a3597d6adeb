import { gitAdd } from './add';
import { gitBranch } from './branch';
import { gitBranchDelete } from './branch-delete';
import { gitBranchList } from './branch-list';
import { gitCheckout } from './checkout';
import { gitClone } from './clone';
import { gitCommit } from './commit';
import { gitDiff } from './diff';
import { gitFetch } from './fetch';
import { gitLog } from './log';
import { gitMerge } from './merge';
import { gitPull } from './pull';
import { gitPush } from './push';
import { gitReset } from './reset';
import { gitRestore } from './restore';
import { gitShow } from './show';
import { gitStash } from './stash';
import { gitStatus } from './status';
import { undo } from './undo';

/** What an agent may call. REST, MCP, the typed client and the reference page all follow from this. */
export const tools = {
  git_clone: gitClone,
  git_branch: gitBranch,
  git_checkout: gitCheckout,
  git_status: gitStatus,
  git_diff: gitDiff,
  git_log: gitLog,
  git_show: gitShow,
  git_branch_list: gitBranchList,
  git_add: gitAdd,
  git_commit: gitCommit,
  git_merge: gitMerge,
  git_reset: gitReset,
  git_restore: gitRestore,
  git_stash: gitStash,
  git_branch_delete: gitBranchDelete,
  git_fetch: gitFetch,
  git_pull: gitPull,
  git_push: gitPush,
};

export type ToolName = keyof typeof tools;

export const isToolName = (name: string): name is ToolName => Object.hasOwn(tools, name);

/** Undo is a call like any other, but only an operator makes it. */
export const callables = { ...tools, undo };

export type CallableName = keyof typeof callables;
