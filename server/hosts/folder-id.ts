import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** What stays the same of a host when its name changes. Made on first use, under the data folder's lock. */
export function folderIdOf(dataDir: string): string {
  const file = path.join(dataDir, 'host-id');
  const known = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).trim();
  if (known) return known;
  const id = randomUUID();
  writeFileSync(file, `${id}\n`, { flush: true });
  return id;
}
