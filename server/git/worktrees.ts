import path from 'node:path';
import { listFolder, readLine } from './files';
import { shortName } from './ref-names';
import type { Repository } from './repository';

/** Whether the worktree with this git folder is rebasing or bisecting the branch. */
export function isRebasedOrBisected(gitDir: string, ref: string): boolean {
  const read = (name: string) => readLine(`${gitDir}/${name}`);
  return (
    read('rebase-merge/head-name') === ref ||
    read('rebase-apply/head-name') === ref ||
    read('BISECT_START') === shortName(ref)
  );
}

const uses = (gitDir: string, ref: string) =>
  readLine(`${gitDir}/HEAD`) === `ref: ${ref}` || isRebasedOrBisected(gitDir, ref);

/** The other worktree that has this branch checked out, or is rebasing or bisecting it. Git as we run it sees none. */
export async function worktreeUsing(repo: Repository, ref: string): Promise<string | undefined> {
  const { gitDir, commonDir } = repo;
  if (gitDir !== commonDir && !repo.mainIsBare && uses(commonDir, ref)) {
    return path.basename(commonDir) === '.git' ? path.dirname(commonDir) : commonDir;
  }
  const linked = listFolder(`${commonDir}/worktrees`)
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${commonDir}/worktrees/${name}`);
  const user = linked.find((other) => other !== gitDir && uses(other, ref));
  return user && path.dirname(path.resolve(user, readLine(`${user}/gitdir`) ?? '.git'));
}
