// Generated from the tool registry by `npm run generate`. Do not edit.

export interface Tools {
  /** Clone a repository into a new folder; give that folder as repo in later calls. Credentials come from the server: put none in the URL. Submodules and LFS files are not fetched. On path-exists, use that folder as repo or pick another path. */
  git_clone: {
    params: {
      /** https://, http://, ssh://, git://, file:// or user@host:path */
      url: string;
      /** Folder to create; must not exist */
      path: string;
    };
    result: {
      url: string;
      path: string;
      message: string;
    };
  };
  /** Create a branch, with no upstream. It does not switch to it: use git_checkout next. */
  git_branch: {
    params: {
      /** Such as feature/login */
      name: string;
      /** Branch, tag or commit to start at; default HEAD */
      from?: string;
    };
    result: {
      name: string;
      hash: string;
      message: string;
      skippedHooks?: string[];
    };
  };
  /** Switch to a branch, or to a tag or commit (which detaches HEAD). A name that only one remote has becomes a local tracking branch. Edits that are not in the way come along. It never discards work or restores files (see git_restore), and git_branch makes new branches. */
  git_checkout: {
    params: {
      /** Branch, tag or commit, such as main or HEAD~2 */
      ref: string;
    };
    result: {
      ref: string;
      /** Null when HEAD is detached */
      branch: string | null;
      hash: string;
      message: string;
      skippedHooks?: string[];
    };
  };
  /** List staged, unstaged, untracked and conflicted paths, with the current branch and how far it is ahead of or behind its upstream. A wholly untracked folder is listed as `folder/`. */
  git_status: {
    params: Record<string, never>;
    result: {
      staged: string[];
      unstaged: string[];
      untracked: string[];
      conflicts: string[];
      /** Null when HEAD is detached */
      branch: string | null;
      head: string | null;
      upstream: string | null;
      ahead: number;
      behind: number;
      /** A merge, rebase or the like in progress */
      operation: string | null;
      /** There is more than was returned */
      truncated?: boolean;
    };
  };
  /** Show a unified diff: unstaged edits by default, staged ones with `staged`, or the working tree against `ref`. Untracked files are not shown. If `truncated`, narrow it with `path`. */
  git_diff: {
    params: {
      /** Branch, tag or commit to compare with, or a range: a..b, a...b */
      ref?: string;
      /** Only this file, folder or glob */
      path?: string;
      /** Compare the index with HEAD, or with ref */
      staged?: boolean;
    };
    result: {
      /** Empty if nothing differs */
      diff: string;
      /** There is more than was returned */
      truncated?: boolean;
    };
  };
  /** List commits, newest first. If `truncated`, raise `limit`, or go on from the last hash with `ref`. */
  git_log: {
    params: {
      /** Most commits to list; default 100 */
      limit?: number;
      /** Only commits that change this file, folder or glob */
      path?: string;
      /** Branch, tag, commit or range (a..b); default HEAD */
      ref?: string;
    };
    result: {
      commits: {
        hash: string;
        /** The subject line */
        message: string;
        author: string;
        /** ISO 8601 */
        date: string;
      }[];
      /** There is more than was returned */
      truncated?: boolean;
    };
  };
  /** Show a commit and its diff, or with `path` that file's content as of the commit. */
  git_show: {
    params: {
      /** Branch, tag or commit */
      ref: string;
      /** A file to read instead */
      path?: string;
    };
    result: {
      commit?: {
        hash: string;
        /** The subject line */
        message: string;
        author: string;
        /** ISO 8601 */
        date: string;
        body: string;
        parents: string[];
      };
      /** Against the first parent */
      diff?: string;
      content?: string;
      /** Set when the file is not UTF-8 text */
      encoding?: 'base64';
      size?: number;
      /** There is more than was returned */
      truncated?: boolean;
    };
  };
  /** List local branches, each with its commit and upstream. */
  git_branch_list: {
    params: {
      /** List remote-tracking branches instead, as of the last fetch */
      remote?: boolean;
    };
    result: {
      branches: {
        name: string;
        hash: string;
        current: boolean;
        upstream: string | null;
      }[];
      /** There is more than was returned */
      truncated?: boolean;
    };
  };
  /** Stage files for git_commit, including deletions. All or nothing. Folders and globs skip ignored files. Editing a matched file before approval needs a new approval. */
  git_add: {
    params: {
      /** Files, folders or globs, relative to the top level; "." is everything */
      paths: string[];
    };
    result: {
      /** The paths as given */
      stagedPaths: string[];
    };
  };
  /** Commit what is staged, or with `files` only those files as they are on disk. Concludes a merge once its conflicts are resolved and staged. Hooks do not run. */
  git_commit: {
    params: {
      /** The commit message */
      message: string;
      /** Commit only these; other staged changes stay staged */
      files?: string[];
      /** "Name <email>" */
      author?: string;
      /** Default: the server's git settings */
      sign?: boolean;
    };
    result: {
      hash: string;
      /** The same as hash */
      newCommit: string;
      skippedHooks?: string[];
    };
  };
  /** Merge a branch into the current one, by a fast-forward if possible. On merge-conflict the markers stay: edit the files, git_add them and git_commit, or abandon it with a hard git_reset to HEAD. */
  git_merge: {
    params: {
      /** A branch such as feat or origin/main, a tag or a commit */
      branch: string;
    };
    result: {
      merged: boolean;
      message: string;
      newCommit: string;
      skippedHooks?: string[];
    };
  };
  /** Move the current branch to a commit. soft keeps the index and files; mixed also resets the index; hard also overwrites files, discarding uncommitted work. To unstage or discard single files use git_restore. */
  git_reset: {
    params: {
      mode: 'soft' | 'mixed' | 'hard';
      /** A branch, tag or commit, such as HEAD~1 */
      ref: string;
    };
    result: {
      mode: 'soft' | 'mixed' | 'hard';
      ref: string;
      message: string;
      /** Hard resets only */
      warning?: string;
    };
  };
  /** Discard unstaged edits to tracked files, or with `staged` unstage them and keep the edits. With `source`, take the files from that commit. */
  git_restore: {
    params: {
      /** Tracked files, folders or globs */
      paths: string[];
      /** Restore the index instead, and leave the files alone */
      staged?: boolean;
      /** A commit to restore from. Default: the index, or HEAD with `staged` */
      source?: string;
    };
    result: {
      /** The paths as given */
      paths: string[];
      message: string;
    };
  };
  /** push sets uncommitted changes aside and leaves the files as in HEAD; pop brings the newest entry back and drops it. On merge-conflict the entry and the markers stay. */
  git_stash: {
    params: {
      action: 'push' | 'pop';
      /** For push */
      message?: string;
      /** For push. Ignored files always stay */
      includeUntracked?: boolean;
    };
    result: {
      message: string;
    };
  };
  /** Delete a local branch, merged or not. It must not be checked out. Branches on remotes are left alone. */
  git_branch_delete: {
    params: {
      /** The local branch */
      name: string;
    };
    result: {
      name: string;
      /** The commit that it was at */
      hash: string;
      message: string;
    };
  };
  /** Fetch a remote: updates its remote-tracking branches and adds new tags. Local branches and files stay as they are. */
  git_fetch: {
    params: {
      /** Remote name; default the upstream's, else origin */
      remote?: string;
    };
    result: {
      updated: string[];
      truncated?: boolean;
      message: string;
    };
  };
  /** Fetch a remote branch and fast-forward the current branch to it. Never merges or rebases. On not-fast-forward, git_merge the remote-tracking branch. On uncommitted-changes, commit or stash first. */
  git_pull: {
    params: {
      /** Remote name; default the upstream's, else origin */
      remote?: string;
      /** Branch on the remote; default the upstream, else the current one's name */
      branch?: string;
    };
    result: {
      message: string;
      oldCommit?: string;
      newCommit?: string;
      skippedHooks?: string[];
    };
  };
  /** Push a branch to the branch of the same name on a remote. Never forces, sends no tags, and sets the upstream on a first push. On rejected, git_fetch and git_merge, then push again. On auth-error, tell the user. */
  git_push: {
    params: {
      /** Remote name; default the upstream's, else origin */
      remote?: string;
      /** Local branch; default the current one */
      branch?: string;
    };
    result: {
      pushed: boolean;
      remote: string;
      branch: string;
      message: string;
      oldCommit?: string;
      newCommit: string;
      skippedHooks?: string[];
    };
  };
}

export const ACTION_CLASSES = {
  git_clone: 'vcs.remote',
  git_branch: 'vcs.write',
  git_checkout: 'vcs.write',
  git_status: 'vcs.read',
  git_diff: 'vcs.read',
  git_log: 'vcs.read',
  git_show: 'vcs.read',
  git_branch_list: 'vcs.read',
  git_add: 'vcs.write',
  git_commit: 'vcs.write',
  git_merge: 'vcs.write',
  git_reset: 'vcs.write',
  git_restore: 'vcs.write',
  git_stash: 'vcs.write',
  git_branch_delete: 'vcs.write',
  git_fetch: 'vcs.remote',
  git_pull: 'vcs.remote',
  git_push: 'vcs.remote',
} as const;

export type ToolErrorCode =
  | 'invalid-url'
  | 'path-exists'
  | 'branch-already-exists'
  | 'from-not-found'
  | 'ref-not-found'
  | 'uncommitted-changes'
  | 'path-not-found'
  | 'nothing-to-commit'
  | 'path-out-of-bounds'
  | 'branch-not-found'
  | 'merge-conflict'
  | 'invalid-ref'
  | 'nothing-to-stash'
  | 'auth-error'
  | 'remote-not-found'
  | 'not-fast-forward'
  | 'rejected';

export type Plan = {
  /** Hash of the facts that decide the outcome; an approval names it */
  digest: string;
  summary: string;
  /** The equivalent command line, for display */
  command: string;
  effects: (
    | {
        kind: 'ref';
        message: string;
        /** Full ref name */
        ref: string;
        /** Commit id; null when the ref is created */
        from: string | null;
        /** Commit id; null when the ref is deleted or the commit does not exist yet */
        to: string | null;
        change: 'create' | 'move' | 'delete';
        /** Set when the ref is on a remote */
        remote?: string;
      }
    | {
        kind: 'head';
        message: string;
        /** Full branch ref, or a commit id when detached */
        from: string;
        to: string;
      }
    | {
        kind: 'files';
        message: string;
        area: 'worktree' | 'index';
        count: number;
      }
    | {
        kind: 'other';
        message: string;
      }
  )[];
  warnings: {
    level: 'note' | 'danger';
    code: string;
    message: string;
  }[];
  undoable: boolean;
  /** The branch that is created, moved, switched to or pushed to */
  branch?: string;
  /** Canonical host/path */
  remote?: string;
  oldCommit?: string;
  newCommit?: string;
  pushesDefaultBranch?: boolean;
};

export type Call = {
  id: string;
  tool: string;
  params: Record<string, unknown>;
  repo: string | null;
  /** The agent's name; for an undo, the operator's email */
  agent: string;
  /** The agent's own reason: untrusted text */
  intent: string | null;
  /** Hooks that the agent says it ran itself */
  hooksRun: string[];
  actionClass: 'vcs.read' | 'vcs.write' | 'vcs.remote';
  risk: 'low' | 'medium' | 'high';
  status:
    | 'pending'
    | 'approved'
    | 'running'
    | 'succeeded'
    | 'failed'
    | 'denied'
    | 'expired'
    | 'cancelled'
    | 'interrupted';
  url: string;
  plan: Plan | null;
  /** The plan that was approved before the facts changed */
  previousPlan: Plan | null;
  ruling: {
    effect: 'allow' | 'ask' | 'deny';
    /** How many different people must approve */
    approvals: number;
    /** The agent's owner may not approve */
    notOwner: boolean;
    timeoutSeconds?: number;
    /** The deciding rule as it stood; null for the default */
    rule: {
      id: string;
      author: string;
      description?: string;
      [key: string]: unknown;
    } | null;
  } | null;
  decisions: {
    verdict: 'approve' | 'deny';
    /** A person's email, or rule:ID */
    by: string;
    at: string;
    /** How the person signed in (password, oidc, token), or rule */
    via: string;
    /** The plan that was decided */
    digest: string;
    /** An approval that no longer counts: the plan, the rules or the approver changed */
    void?: boolean;
    comment?: string;
  }[];
  result: Record<string, unknown> | null;
  error: {
    code: string;
    message: string;
    [key: string]: unknown;
  } | null;
  branch: string | null;
  remote: string | null;
  oldCommit: string | null;
  newCommit: string | null;
  undoOf: string | null;
  /** The host that holds the files and runs the call */
  node: string;
  /** Rises with every change of the call */
  version: number;
  createdAt: string;
  expiresAt: string | null;
  decidedAt: string | null;
  finishedAt: string | null;
};
