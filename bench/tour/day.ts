import { fileAt } from '../kit/repositories';

export interface Step {
  tool: string;
  params: object;
  /** Bare git's arguments for the same work. */
  git: string[];
  /** Untimed shell, run first. */
  before?: string;
}

const [FILE, OTHER] = [fileAt(3), fileAt(4)];
const SOMEONE_PUSHES = `(cd "$(git remote get-url origin | cut -c8-)"; git update-ref refs/heads/main $(git commit-tree -p main -m theirs main^{tree}))`;

/** Every tool once, leaving the repository ready for the same again. `edit` is the shell that changes files. */
export function daysWork(name: string, origin: string, edit = `echo '// ${name}' >>${FILE}`): Step[] {
  const step = (verb: string, params: object, git: string, before?: string) => ({
    tool: `git_${verb}`,
    params,
    git: git.split(' '),
    before,
  });
  return [
    step('branch', { name }, `branch ${name}`),
    step('checkout', { ref: name }, `switch ${name}`),
    step('status', {}, 'status --porcelain=v2 --branch', edit),
    step('diff', {}, 'diff'),
    step('add', { paths: ['.'] }, 'add .'),
    step('commit', { message: 'Edit' }, 'commit -m Edit'),
    step('log', { limit: 20 }, 'log -20'),
    step('show', { ref: 'HEAD' }, 'show HEAD'),
    step('branch_list', {}, 'branch -vv'),
    step('push', {}, `push -u origin ${name}`),
    step(
      'merge',
      { branch: name },
      `merge --no-edit ${name}`,
      `git switch -q main; echo x >>${OTHER}; git commit -qam other`,
    ),
    step('reset', { mode: 'hard', ref: 'origin/main' }, 'reset --hard origin/main'),
    step('restore', { paths: ['.'] }, 'restore .', `echo x >>${FILE}`),
    step('stash', { action: 'push' }, 'stash push', `echo x >>${FILE}`),
    step('branch_delete', { name }, `branch -D ${name}`, 'git stash drop -q'),
    step('fetch', {}, 'fetch', SOMEONE_PUSHES),
    step('pull', {}, 'pull --ff-only', SOMEONE_PUSHES),
    step('clone', { url: origin, path: 'copy' }, `clone ${origin} ../copy`),
  ];
}
