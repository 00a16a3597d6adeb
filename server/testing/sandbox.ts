import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export type Variables = Record<string, string | undefined>;

export type Sandbox = ReturnType<typeof createSandbox>;

/** A home, a workspace and a data folder of their own, so that nothing of the machine's git set-up is used. */
export function createSandbox() {
  const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'countersign-')));
  const [home, workspace, data] = [path.join(root, 'home'), path.join(root, 'workspace'), path.join(root, 'data')];
  mkdirSync(home);
  mkdirSync(workspace);
  writeFileSync(
    path.join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
  );
  const env = { PATH: process.env.PATH, HOME: home, LC_ALL: 'C.UTF-8' } as Variables as NodeJS.ProcessEnv;
  const sh = (script: string, cwd = workspace) =>
    execFileSync('bash', ['-ec', script], { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 }).trim();

  /** A repository in the workspace with two commits on main, the first tagged v1. */
  function repository(name = 'app') {
    sh(`git init -q '${name}'; cd '${name}'; echo one >readme; git add .; git commit -qm first; git tag v1
        echo two >>readme; git commit -qam second`);
    return path.join(workspace, name);
  }

  return {
    root,
    home,
    workspace,
    data,
    env,
    sh,
    repository,
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}
