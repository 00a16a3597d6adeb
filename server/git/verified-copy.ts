import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from './repository';
import { type ScratchContext, withSettings } from './staging/scratch';
import { SUBMODULE_MODE } from './tree-changes';

/**
 * An agent can write a commit-graph file that gives a commit another tree, and an index that has git read a file on
 * disk in place of a blob.
 */
export const OBJECTS_ONLY = { config: { 'core.commitGraph': 'false' }, env: { GIT_INDEX_FILE: '' } };

export interface History {
  commits: string[];
  /** Their parents that are not among them. */
  boundary: string[];
  /** What the first commit is compared with, besides its parent. */
  base: string | null;
}

/** All that git reads to diff the commits. If a forged object hides one from this list, the diff fails for lack of it. */
async function objectsToDiff(repo: Repository, { commits, boundary, base }: History): Promise<string[]> {
  const ids = new Set([...commits, ...boundary]);
  let rest = '';
  function onStdout(chunk: Buffer) {
    const lines = (rest + chunk.toString('latin1')).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const [oldMode, newMode, oldId = '', newId = ''] = line.split(' ', 4);
      if (!line.startsWith(':')) ids.add(line);
      if (oldMode !== `:${SUBMODULE_MODE}`) ids.add(oldId);
      if (newMode !== SUBMODULE_MODE) ids.add(newId);
    }
  }
  const flags = [
    '--stdin',
    '-r',
    '-t',
    '--raw',
    '--no-renames',
    '--root',
    '--always',
    '--diff-merges=first-parent',
    '--format=%T',
  ];
  const input = `${[...commits, ...(base ? [`${commits[0]} ${base}`] : [])].join('\n')}\n`;
  const [trees] = await Promise.all([
    repo.lookUp(boundary.map((id) => `${id}^{tree}`)),
    repo.git(['diff-tree', ...flags], { ...OBJECTS_ONLY, input, onStdout }),
  ]);
  for (const tree of trees) if (tree) ids.add(tree.id);
  for (const none of ['', repo.zeroId, repo.emptyTree]) ids.delete(none);
  return [...ids];
}

/**
 * The repository with only the objects that diffing this history takes, in a private pack. `index-pack` works out each
 * id from the content, so a forged object is missing there, and none can be swapped. Its `lookUp` is the real one.
 */
export async function verifiedCopy({ repo, scratch }: ScratchContext, history: History): Promise<Repository> {
  const ids = await objectsToDiff(repo, history);
  const folder = scratch();
  const pack = path.join(folder, 'pack', 'pack-copy.pack');
  fs.mkdirSync(path.dirname(pack));
  await repo.git(['pack-objects', '--stdout', '--quiet', '--window=0', '--compression=1', '--delta-base-offset'], {
    input: `${ids.join('\n')}\n`,
    onStdout: (chunk) => fs.appendFileSync(pack, chunk),
  });
  const copy = withSettings(repo, {
    env: { GIT_OBJECT_DIRECTORY: folder, GIT_SHALLOW_FILE: '' },
    config: { 'core.fsync': 'none', 'pack.writeReverseIndex': 'false' },
  });
  await copy.git(['index-pack', pack]);
  return copy;
}
