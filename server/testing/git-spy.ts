import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Sandbox } from './sandbox';

/** Puts a `git` first on the sandbox's PATH that notes each start. Call it before the server starts. */
export function spyOnGit(box: Sandbox) {
  const bin = path.join(box.root, 'spy');
  const notes = path.join(bin, 'starts');
  mkdirSync(bin);
  writeFileSync(notes, '');
  writeFileSync(path.join(bin, 'git'), `#!/bin/sh\necho "$*" >>'${notes}'\nexec '${box.sh('command -v git')}' "$@"\n`);
  chmodSync(path.join(bin, 'git'), 0o755);
  box.env.PATH = `${bin}:${box.env.PATH}`;
  /** How many times git was started with this among its arguments. */
  return (word: string) =>
    readFileSync(notes, 'utf8')
      .split('\n')
      .filter((line) => line.split(' ').includes(word)).length;
}
