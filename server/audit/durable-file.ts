import { randomUUID } from 'node:crypto';
import { link, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { systemErrorCode } from '../errors';

/** After a crash, and to every other process, the file is either whole or absent. Only its owner can read it. */
export async function writeDurably(file: string, text: string, ifExists: 'keep' | 'replace'): Promise<void> {
  const folder = path.dirname(file);
  const draft = path.join(folder, `.${randomUUID()}.tmp`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await (ifExists === 'keep' ? link : rename)(draft, file);
  } catch (error) {
    if (systemErrorCode(error) !== 'EEXIST') throw error;
  } finally {
    await rm(draft, { force: true });
  }
  const entries = await open(folder);
  await entries.sync().finally(() => entries.close());
}
