import fs from 'node:fs';
import path from 'node:path';
import { readWhole } from './disk';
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
