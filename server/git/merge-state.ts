import fs from 'node:fs';
import path from 'node:path';
import { ToolError } from '../errors';
import { lstat, readWhole } from './files';
import { checkRefPath } from './guard/links';
import { refuseSymbolicRef } from './refs';
import type { Repository } from './repository';

/** The files in the git folder that make a merge, a cherry-pick or a revert one that is under way. */
export const MERGE_STATE_FILES = [
  'MERGE_HEAD',
  'MERGE_MODE',
  'MERGE_MSG',
  'SQUASH_MSG',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
];

export const readMergeFile = (repo: Repository, name: string): Buffer | undefined =>
  readWhole(path.join(repo.gitDir, name))?.bytes;

export function writeMergeFile(repo: Repository, name: string, content: Buffer | undefined): void {
  const file = path.join(repo.gitDir, name);
  fs.rmSync(file, { force: true });
  if (content) fs.writeFileSync(file, content, { flag: 'wx' });
}

export function clearMergeState(repo: Repository): void {
  for (const name of MERGE_STATE_FILES) {
    if (fs.existsSync(path.join(repo.gitDir, name))) writeMergeFile(repo, name, undefined);
  }
}

/** The commits that one of those files names. */
export const commitsIn = (repo: Repository, name: string): string[] =>
  readMergeFile(repo, name)
    ?.toString()
    .match(/^[0-9a-f]{40,64}/gm) ?? [];

export async function setOrigHead(repo: Repository, commit: string): Promise<void> {
  checkRefPath(repo, 'ORIG_HEAD');
  await repo.git(['update-ref', '--no-deref', 'ORIG_HEAD', commit]);
}

/** `git switch` and `git merge` act on what an earlier merge left: they write its refs, and apply or store its stash. */
export function checkMergeLeftovers(repo: Repository): void {
  for (const ref of ['ORIG_HEAD', 'AUTO_MERGE']) refuseSymbolicRef(repo, ref);
  if (!lstat(path.join(repo.gitDir, 'MERGE_AUTOSTASH'))) return;
  throw new ToolError(
    'git-error',
    'An earlier merge left a MERGE_AUTOSTASH. `git merge --quit` moves it to the stash.',
  );
}
