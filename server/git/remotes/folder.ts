import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { quote } from 'shell-quote';
import { ToolError } from '../../errors';
import { formatConfig } from '../config';
import { absoluteFrom, listFolder, readLine, realPath, stat } from '../files';
import { parseConfigFile } from '../guard/config-files';
import { checkAllRefPaths, type GitFolders, placesReached } from '../guard/links';
import type { Git } from '../runner';

/** A repository that a `file://` URL names, by real paths. */
export interface Folder extends GitFolders {
  /** Every place that git would read or write there. */
  reaches: string[];
}

/** What a repository needs in order to be read rightly, and the limits it sets on pushes. None names a program. */
const KEPT_KEY =
  /^(core\.(repositoryformatversion|bare|sharedrepository|logallrefupdates)|extensions\.(objectformat|refstorage)|(transfer|receive|uploadpack)\.(hiderefs|fsckobjects|maxinputsize|allow\w+|denycurrentbranch))$/;

const follow = (base: string, target: string) => realPath(absoluteFrom(base, target));

/** Tries the same names as git does, and follows `.git` files, links and alternates. */
export function findFolder(path: string): Folder | undefined {
  for (const candidate of [`${path}/.git`, path, `${path}.git/.git`, `${path}.git`]) {
    const stats = stat(candidate);
    if (!stats) continue;
    const pointer = stats.isFile() ? readLine(candidate)?.match(/^gitdir: ([^\0]+)$/)?.[1] : undefined;
    const gitDir = follow(dirname(candidate), pointer ?? candidate);
    if (!stat(`${gitDir}/HEAD`)) continue;
    // Given such a path, git would open another repository than the one that was checked.
    if (stat(`${gitDir}/.git`) || gitDir.includes('@[')) {
      throw new ToolError(
        'git-error',
        `${gitDir} cannot be a remote: it holds a .git of its own, or has @[ in its path.`,
      );
    }
    const commonDir = follow(gitDir, readLine(`${gitDir}/commondir`) ?? '.');
    const inner = Array.from(placesReached({ gitDir, commonDir }), ({ real }) => real);
    return { gitDir, commonDir, reaches: [gitDir, commonDir, ...inner] };
  }
  return undefined;
}

export const hasHooks = ({ commonDir }: Folder): boolean =>
  listFolder(`${commonDir}/hooks`).some(({ name }) => /^((pre|post|proc)-receive|(post-)?update)$/.test(name));

/**
 * The shell command with which git is to start the other end. An agent may be able to write that repository's hooks
 * and config, so it runs on a copy of the harmless keys, in the empty folder `scratch`.
 */
export async function serviceCommand(
  git: Git,
  service: 'upload-pack' | 'receive-pack',
  folder: Folder | undefined,
  scratch: string,
): Promise<string> {
  const env = ['GIT_NO_LAZY_FETCH=1', 'GIT_ALLOW_PROTOCOL=none', `GIT_COMMON_DIR=${scratch}`];
  if (folder) {
    checkAllRefPaths(folder);
    const { commonDir } = folder;
    const { config } = await parseConfigFile(git, `${commonDir}/config`);
    const kept = config.entries
      // updateInstead would check files out, through that repository's filters.
      .filter(({ key, value }) => KEPT_KEY.test(key) && !/^updateInstead$/i.test(value ?? ''));
    writeFileSync(`${scratch}/config`, formatConfig(kept));
    for (const name of ['refs', 'objects']) mkdirSync(`${scratch}/${name}`);
    // Git needs these to see which branches are checked out, and where history is cut.
    for (const name of ['worktrees', 'shallow']) symlinkSync(`${commonDir}/${name}`, `${scratch}/${name}`);
    writeFileSync(`${scratch}/HEAD`, `${readLine(`${commonDir}/HEAD`)}\n`);
    env.push(`GIT_OBJECT_DIRECTORY=${commonDir}/objects`);
  }
  const overrides = ['core.hooksPath=/dev/null', 'receive.autoGc=false', 'safe.directory=*'];
  return `export ${quote(env)}; exec git ${quote([...overrides.flatMap((each) => ['-c', each]), service])}`;
}
