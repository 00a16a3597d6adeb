import fs from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { ToolError } from '../../errors';
import { isWithin, listFolder, lstat, readLine, realPath } from '../files';
import type { Endpoint } from './endpoint';
import { type Link, transfer } from './transfer';

/** In the new `.git`. After a crash it tells this call's clone from one that someone else made at the same path. */
const MARKER = 'countersign-clone';

const stagingName = (callId: string) => `.countersign-clone-${callId}`;

export const nearestExisting = (file: string): string => (lstat(file) ? file : nearestExisting(path.dirname(file)));

const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

async function hasLfsFiles({ git }: Link, top: string): Promise<boolean> {
  // With no .gitattributes in the index there are none. An index may leave out the start of a name.
  if (!(await readFile(`${top}/.git/index`)).includes('attributes\0')) return false;
  const options = { cwd: top, pathspecMagic: true, maxBytes: 1, truncate: true };
  return (await git(['ls-files', '--', ':(attr:filter=lfs)'], options)).bytes.length > 0;
}

async function leftUnfetched(link: Link, top: string, said: string): Promise<string[]> {
  if (/cloned an empty repository/.test(said)) return ['The repository is empty.'];
  if (!lstat(`${top}/.git/index`)) return ["The working tree is empty: the remote's default branch does not exist."];
  return [
    ...(lstat(`${top}/.gitmodules`) ? ['Its submodules were not fetched.'] : []),
    ...((await hasLfsFiles(link, top)) ? ['Its Git LFS files were not fetched, and are pointers.'] : []),
  ];
}

/** Removes the folders from `folder` up to `last`, as long as they are empty. */
function removeEmpty(folder: string, last: string): void {
  if (!isWithin(last, folder) || listFolder(folder).length) return;
  if (lstat(folder)) fs.rmdirSync(folder);
  removeEmpty(path.dirname(folder), last);
}

function moveIntoPlace(clone: string, target: string): boolean {
  if (lstat(target)) return false;
  if (realPath(target) !== target) throw new ToolError('git-error', `A link appeared on the way to ${target}.`);
  const firstMade = fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.renameSync(clone, target);
  } catch (error) {
    if (firstMade) removeEmpty(path.dirname(target), firstMade);
    throw error;
  }
  return true;
}

/**
 * Clones into a hidden folder, and moves the result into place when it is whole. Gives what the agent should know of
 * it, or undefined if something took the path meanwhile.
 */
export async function cloneInto(
  link: Link,
  endpoint: Endpoint,
  { origin, target, callId }: { origin: string; target: string; callId: string },
): Promise<string[] | undefined> {
  const staging = path.join(nearestExisting(path.dirname(target)), stagingName(callId));
  // Closed to other users, who could otherwise edit the config while git works.
  fs.mkdirSync(staging, { mode: 0o700 });
  try {
    const clone = path.join(staging, 'clone');
    const args = ['clone', '--progress', '--no-recurse-submodules', '--', origin, clone];
    const { said } = await transfer(link, endpoint, () => args, { knownAs: origin, env: { GIT_LFS_SKIP_SMUDGE: '1' } });
    const notes = await leftUnfetched(link, clone, said);
    fs.writeFileSync(`${clone}/.git/${MARKER}`, callId, { flag: 'wx' });
    return moveIntoPlace(clone, target) ? notes : undefined;
  } catch (error) {
    const isRemoteFailure = error instanceof ToolError && ['auth-error', 'remote-not-found'].includes(error.code);
    throw isRemoteFailure ? new ToolError('git-error', error.message) : error;
  } finally {
    await remove(staging);
  }
}

/** Removes what a clone that was cut short left. True if it had finished. */
export async function recoverClone(target: string, callId: string): Promise<boolean> {
  for (let folder = target; folder !== path.dirname(folder); folder = path.dirname(folder)) {
    const staging = path.join(path.dirname(folder), stagingName(callId));
    if (lstat(staging)) await remove(staging);
  }
  return readLine(`${target}/.git/${MARKER}`) === callId;
}
