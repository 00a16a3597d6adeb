import path from 'node:path';
import { z } from 'zod';
import { ToolError } from '../../errors';
import { Disk } from '../../git/disk';
import { isWithin, realPath } from '../../git/files';
import { listPaths, parentsOf, repoPath } from '../../git/paths';
import type { Repository } from '../../git/repository';
import type { IndexFile } from '../../git/staging/index-file';
import { type Candidates, ignoredAmong, selectFiles } from '../../git/staging/select-files';
import type { ToolContext } from '../tool';

export const pathSchema = z.string().min(1).max(4096);

/** Paths as git knows them. One that leaves the working tree or enters `.git` fails with `code`. */
export function pathsInRepository({ repo, workspace }: ToolContext, given: string[], code: string): string[] {
  const disk = new Disk(repo);
  const leadsOut = (parent: string) =>
    !disk.isFolder(parent) &&
    disk.stat(parent)?.isSymbolicLink() &&
    !isWithin(repo.top, realPath(`${repo.top}/${parent}`));
  return given.map((text) => {
    // Only the folder is translated, since the path itself may be a link.
    const onServer = path.isAbsolute(text) ? `${workspace.translate(path.dirname(text))}/${path.basename(text)}` : text;
    const inside = repoPath(repo, onServer);
    if (inside && !parentsOf(inside).some(leadsOut)) return inside;
    throw new ToolError(code, `${text} is not in the working tree. Give a path relative to its top level.`);
  });
}

/** Why a path that is on disk matched no file. A folder with nothing to stage is no fault. */
async function refuseUnstageable(repo: Repository, paths: string[], index: IndexFile): Promise<void> {
  const ignored = [...(await ignoredAmong(repo, paths))];
  if (ignored.length) {
    throw new ToolError('git-error', `Ignored by git: ${listPaths(ignored)}. Leave it out, or change .gitignore.`);
  }
  const disk = new Disk(repo);
  const isNested = (file: string) => parentsOf(file).some((parent) => index.has(parent) || disk.isRepository(parent));
  const refused = paths.filter((file) => !disk.isFolder(file) || isNested(file));
  if (refused.length) {
    throw new ToolError(
      'git-error',
      `In a submodule or nested repository, or not a plain file: ${listPaths(refused)}.`,
    );
  }
}

/** The files, tracked or not, that the paths stand for. A path that stands for none fails with `code`. */
export async function filesToStage(repo: Repository, paths: string[], candidates: Candidates, code: string) {
  const { index } = candidates;
  const { files, unmatched } = await selectFiles(repo, paths, { ...candidates, untracked: true });
  const disk = new Disk(repo);
  const missing = unmatched.filter((file) => file !== '.' && !disk.stat(file));
  if (missing.length) throw new ToolError(code, `No file matches ${listPaths(missing)}. Nothing was staged.`);
  await refuseUnstageable(
    repo,
    unmatched.filter((file) => file !== '.'),
    index,
  );
  const leftOut = paths.filter((file) => index.version(file)?.flags.includes('skip-worktree'));
  if (leftOut.length) {
    throw new ToolError('git-error', `Outside the sparse checkout, or marked skip-worktree: ${listPaths(leftOut)}.`);
  }
  return files;
}
