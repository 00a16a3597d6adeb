import fs from 'node:fs';
import path from 'node:path';
import type { Limits } from '../../limits';
import { paced } from '../pace';
import { undoFolder } from './archive';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Removes undo data that is too old, then the oldest until the rest fits. */
export async function pruneSnapshots(
  dataDir: string,
  limits: Pick<Limits, 'undoRetentionDays' | 'maxUndoTotalBytes'>,
): Promise<void> {
  const folder = undoFolder(dataDir);
  if (!fs.existsSync(folder)) return;
  const archives: { file: string; size: number; time: number }[] = [];
  await paced(await fs.promises.readdir(folder), (name) => {
    const file = path.join(folder, name);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats?.isFile()) archives.push({ file, size: stats.size, time: stats.mtimeMs });
  });
  const oldest = Date.now() - limits.undoRetentionDays * DAY_MS;
  let total = 0;
  for (const { file, size, time } of archives.sort((a, b) => b.time - a.time)) {
    total += size;
    if (time < oldest || total > limits.maxUndoTotalBytes) await fs.promises.rm(file, { force: true });
  }
}
