import { lstat } from './files';
import type { Layout } from './guard/layout';

/** The file by which git knows each operation. A rebase comes first, since it merges and picks on its way. */
const MARKERS = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['BISECT_LOG', 'bisect'],
] as const;

export type Operation = (typeof MARKERS)[number][1];

export const operationInProgress = ({ gitDir }: Layout): Operation | null =>
  MARKERS.find(([marker]) => lstat(`${gitDir}/${marker}`))?.[1] ?? null;
