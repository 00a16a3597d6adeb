import { splitNul } from './paths';
import type { Repository } from './repository';

export const SUBMODULE_MODE = '160000';

export interface TreeChange {
  path: string;
  status: 'A' | 'D' | 'M' | 'T';
  /** On the side where the file is absent, mode and id are all zeros. */
  oldMode: string;
  newMode: string;
  oldId: string;
  newId: string;
}

/** The files that differ between two commits or trees. Null is the empty tree. */
export async function treeChanges(repo: Repository, from: string | null, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  const { bytes } = await repo.git(['diff-tree', '-r', '-z', '--no-renames', from ?? repo.emptyTree, to, '--']);
  const fields = splitNul(bytes).values();
  const changes: TreeChange[] = [];
  for (const header of fields) {
    const [oldMode = '', newMode = '', oldId = '', newId = '', status] = header.slice(1).split(' ');
    const path = fields.next().value ?? '';
    changes.push({ path, status: status as TreeChange['status'], oldMode, newMode, oldId, newId });
  }
  return changes;
}
