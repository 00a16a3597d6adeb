import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { RunControl } from '../../tools/tool';
import { createSandbox } from './sandbox';
import { type GitServer, lacksSshd, startGitDaemon, startSshServer } from './servers';
import { startHttpServer } from './servers-http';

const serveFolder = async (root: string): Promise<GitServer> => ({
  url: (name) => `file://${join(root, name)}`,
  gitConfig: '',
  close: async () => {},
});

export const TRANSPORTS = [
  { name: 'file', start: serveFolder },
  { name: 'https', start: (root: string) => startHttpServer(root, { password: 'pass word', tls: true }) },
  { name: 'git daemon', start: startGitDaemon },
  { name: 'ssh', start: (root: string) => startSshServer(root), skip: lacksSshd },
];

/** A sandbox whose repository has an `origin` on a real server. Origin holds main, and nothing is ahead. */
export async function sandboxWithRemote<Server extends GitServer>(
  start: (root: string) => Promise<Server> = serveFolder as never,
  options?: Parameters<typeof createSandbox>[0],
) {
  const box = await createSandbox(options);
  const root = join(box.workspace, 'served');
  mkdirSync(root);
  const server = await start(root);
  onTestFinished(() => server.close());
  appendFileSync(join(box.home, '.gitconfig'), server.gitConfig);
  const [bare, url] = [join(root, 'origin.git'), server.url('origin.git')];
  // Through the folder: the server shares this process, and cannot answer while a shell script runs.
  const repo = box.repository(`git init -q --bare ${bare}; git remote add origin ${bare}
    git push -qu origin main; git remote set-url origin ${url}`);
  return {
    box,
    server,
    repo,
    root,
    bare,
    url,
    onOrigin: (script: string) => box.sh(script, bare),
    /** Someone else commits whatever `script` changes, and pushes it. */
    othersPush: (script = 'echo theirs >theirs') =>
      box.sh(`cd $(mktemp -d -p ${box.root}); git clone -q ${bare} .; ${script}
        git add -Af; git commit --allow-empty -qm theirs; git push -q --tags origin HEAD`),
  };
}

export function watchRun() {
  const stop = new AbortController();
  const seen = { phases: new Set<string>(), output: '' };
  const control: RunControl = {
    signal: stop.signal,
    onProgress: ({ phase }) => seen.phases.add(phase),
    onOutput: (text) => {
      seen.output += text;
    },
  };
  return { control, seen, stop: (reason?: string) => stop.abort(reason) };
}
