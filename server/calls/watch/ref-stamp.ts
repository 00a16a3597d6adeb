import { lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';

/** File times are coarse, so a change this fresh could hide a second one. */
const SETTLE_MS = 50;
/** Git replaces a ref's file, which shows in its folder. Something that writes into the file is found this late. */
const TRUSTED_MS = 10 * 60_000;

function changedAt(path: string): number {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  } catch {
    return 0;
  }
}

async function foldersUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const folders = [folder];
  for (const entry of entries)
    if (entry.isDirectory()) folders.push(...(await foldersUnder(`${folder}/${entry.name}`)));
  return folders;
}

/** Resolves with a test of whether any branch may have changed since, which costs a few `stat`s and no git. */
export async function stampBranches(gitDir: string): Promise<() => boolean> {
  const takenAt = Date.now();
  const paths = [`${gitDir}/packed-refs`, `${gitDir}/reftable`, ...(await foldersUnder(`${gitDir}/refs/heads`))];
  const times = paths.map(changedAt);
  const isSettled = times.every((time) => Math.abs(time - takenAt) > SETTLE_MS);
  return () =>
    !isSettled || Date.now() - takenAt > TRUSTED_MS || paths.some((path, index) => changedAt(path) !== times[index]);
}
