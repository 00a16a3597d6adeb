import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Sandbox } from '../../testing/sandbox';

const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/** With fixed dates, the same call on the same repository always makes the same commits. */
export const FIXED_DATES = "export GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000'";

// Before approval git runs without optional locks, so whatever runs with them is a step of an approved call.
const script = (notes: string) => `#!/bin/sh
${FIXED_DATES}
mentioned="$PWD/ $GIT_WORK_TREE/ $*"
case "$GIT_OPTIONAL_LOCKS:$mentioned" in :*/site-*) ;; *) exec '${REAL_GIT}' "$@" ;; esac
site=\${mentioned#*/site-}
note='${notes}'/site-\${site%%/*}
for verb; do case $verb in -*) ;; *) break ;; esac; done
echo "$verb $$" >>"$note.steps"
# Steps can run side by side, so each finds its number by its own line.
[ -e "$note.hold" ] && read -r moment step <"$note.hold" && [ "$(sed -n "\${step}p" "$note.steps")" = "$verb $$" ] ||
  exec '${REAL_GIT}' "$@"
hold() { : >"$note.held"; while [ -e "$note.hold" ]; do sleep 0.05; done; }
[ "$moment" = before ] && hold && exec '${REAL_GIT}' "$@"
'${REAL_GIT}' "$@"
code=$?
hold
exit $code
`;

/**
 * Puts a git in front of the real one, for servers started with `box.env`. It notes every step that an approved call
 * takes in a folder named `site-*`, and can hold one of them.
 */
export function watchGit(box: Sandbox) {
  const notes = path.join(box.root, 'watched-git');
  mkdirSync(notes);
  writeFileSync(path.join(notes, 'git'), script(notes), { mode: 0o755 });
  const note = (site: string, kind: string) => path.join(notes, `${site}.${kind}`);
  return {
    env: { PATH: `${notes}${path.delimiter}${box.env.PATH}` },
    steps: (site: string) =>
      existsSync(note(site, 'steps')) ? (readFileSync(note(site, 'steps'), 'utf8').match(/^\S+/gm) ?? []) : [],
    forget: (site: string) => rmSync(note(site, 'steps'), { force: true }),
    /** Steps count from 1. */
    hold: (site: string, moment: 'before' | 'after', step: number) =>
      writeFileSync(note(site, 'hold'), `${moment} ${step}\n`),
    isHeld: (site: string) => existsSync(note(site, 'held')),
    release: (site: string) => rmSync(note(site, 'hold'), { force: true }),
  };
}
