import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Sandbox } from './sandbox';

const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/** False where the program is missing, except in CI, where its tests must run. */
export const canRun = (program: string) =>
  Boolean(process.env.CI) || spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

export function writeProgram(file: string, script: string): string {
  fs.writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return file;
}

/** Runs `script` before each git that the server starts. There, `$GIT` is the real one and `$1` the verb. */
export function interceptGit(box: Sandbox, script: string): void {
  const wrapper = `GIT='${realGit}'\nif [ -n "$GIT_TERMINAL_PROMPT" ]; then :\n${script}\nfi\nexec "$GIT" "$@"`;
  writeProgram(path.join(box.bin, 'git'), wrapper);
}

/** Returns a function that gives the verbs of the git processes started since it was last called. */
export function recordGit(box: Sandbox): () => string[] {
  const log = path.join(box.root, 'verbs');
  fs.writeFileSync(log, '');
  interceptGit(box, `echo "$1" >>'${log}'`);
  return () => {
    const verbs = fs.readFileSync(log, 'utf8').split('\n').slice(0, -1);
    fs.writeFileSync(log, '');
    return verbs.sort();
  };
}

/** A filter that changes nothing, and tells whether it was ever started. */
export function tripwire(box: Sandbox) {
  const folder = fs.mkdtempSync(path.join(box.root, 'tripwire-'));
  const program = writeProgram(path.join(folder, 'program'), `touch '${folder}/tripped'; cat`);
  return { program, tripped: () => fs.existsSync(`${folder}/tripped`) };
}

export const failureOf = (work: Promise<unknown>): Promise<any> =>
  work.then(
    (value) => Promise.reject(new Error(`Expected a failure, but got ${JSON.stringify(value)}`)),
    (error) => error,
  );
