import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Submission } from './connection';
import { CountersignError } from './errors';

const SHOWN_OUTPUT = 8000;

type Params = Record<string, unknown>;

interface Launch {
  env?: Record<string, string>;
  input?: string;
}

/** Runs the hooks that git would have run for a commit or a push, here and with the agent's own rights. */
export async function withHooksRun(submission: Submission): Promise<Submission> {
  const runFor = { git_commit: beforeCommit, git_push: beforePush }[submission.tool];
  if (!runFor) return submission;
  const { repo } = submission;
  // The server resolves any other form in its own way, perhaps to another repository.
  if (!repo || !path.isAbsolute(repo))
    throw new CountersignError('repo-required', 'To run hooks, give `repo` as an absolute path.');
  const hooks = await Hooks.open(repo);
  const params = await runFor(hooks, submission.params ?? {});
  return { ...submission, params, hooksRun: hooks.passed };
}

async function beforeCommit(hooks: Hooks, params: Params): Promise<Params> {
  const { message, files } = params;
  if (typeof message !== 'string' || !(hooks.has('pre-commit') || hooks.has('commit-msg'))) return params;
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'countersign-hooks-'));
  try {
    const env: Record<string, string> = { GIT_EDITOR: ':' };
    if (Array.isArray(files) && files.length > 0) {
      // As with `git commit -- FILES`, the hooks see an index that holds just this commit.
      env.GIT_INDEX_FILE = path.join(scratch, 'index');
      await hooks.git(['read-tree', 'HEAD'], { env });
      for (const file of files) await hooks.git(['add', '--', String(file)], { env });
    }
    await hooks.run('pre-commit', [], { env });
    const messageFile = path.join(scratch, 'COMMIT_EDITMSG');
    const written = message.endsWith('\n') ? message : `${message}\n`;
    await writeFile(messageFile, written);
    await hooks.run('commit-msg', [messageFile], { env });
    const edited = await readFile(messageFile, 'utf8');
    return edited === written ? params : { ...params, message: edited };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function beforePush(hooks: Hooks, params: Params): Promise<Params> {
  if (!hooks.has('pre-push')) return params;
  const named = String(params.branch || (await hooks.git(['symbolic-ref', '--quiet', 'HEAD'])));
  const branch = named.replace(/^refs\/heads\//, '');
  const upstream = await hooks.git(['config', '--get', `branch.${branch}.remote`]);
  const remote = String(params.remote || (upstream !== '.' && upstream) || 'origin');
  const commitOf = (ref: string) => hooks.git(['rev-parse', '--quiet', '--verify', ref]);
  const ref = `refs/heads/${branch}`;
  const [url, commit, known] = await Promise.all([
    hooks.git(['remote', 'get-url', '--push', '--', remote]),
    commitOf(ref),
    commitOf(`refs/remotes/${remote}/${branch}`),
  ]);
  // Without them the server refuses the call, with the right code.
  if (!url || !commit) return params;
  await hooks.run('pre-push', [remote, url], {
    input: `${ref} ${commit} ${ref} ${known || '0'.repeat(commit.length)}\n`,
    // The stock LFS hook would upload before anyone has approved.
    env: { GIT_LFS_SKIP_PUSH: '1' },
  });
  return params;
}

class Hooks {
  readonly passed: string[] = [];

  private constructor(
    private readonly top: string,
    private readonly folder: string,
  ) {}

  static async open(repo: string): Promise<Hooks> {
    const query = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-path', 'hooks'];
    const { ok, stdout, stderr } = await launch('git', ['-C', repo, ...query]);
    const [top, folder] = stdout.split('\n');
    if (ok && top && folder) return new Hooks(top, folder);
    throw new CountersignError('not-a-repository', `Cannot look for hooks in ${repo}: ${stderr.trim()}`);
  }

  has(name: string): boolean {
    try {
      accessSync(path.join(this.folder, name), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  }

  /** Git's answer, or `""` if it has none. */
  async git(args: string[], options?: Launch): Promise<string> {
    const { ok, stdout } = await launch('git', ['--literal-pathspecs', ...args], { ...options, cwd: this.top });
    return ok ? stdout.trim() : '';
  }

  async run(name: string, args: string[], options: Launch): Promise<void> {
    if (!this.has(name)) return;
    // Through sh, since git also runs a hook that has no #! line.
    const command = ['-c', '"$0" "$@" 2>&1', path.join(this.folder, name), ...args];
    const { ok, stdout } = await launch('sh', command, { ...options, cwd: this.top });
    if (!ok) {
      const output = stdout.slice(-SHOWN_OUTPUT).trim();
      throw new CountersignError('hook-failed', `The ${name} hook failed, so nothing was submitted.\n${output}`);
    }
    this.passed.push(name);
  }
}

function launch(program: string, args: string[], { cwd, env, input }: Launch & { cwd?: string } = {}) {
  return new Promise<{ ok: boolean; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: Infinity };
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ ok: !error, stdout, stderr: stderr || (error?.message ?? '') }),
    );
    // A hook need not read its input.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
