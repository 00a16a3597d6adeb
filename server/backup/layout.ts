import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { checkpointSchema } from '../audit/statement';

export const MANIFEST = 'manifest.json';
export const manifestSchema = z.object({
  version: z.string(),
  at: z.string(),
  checkpoint: checkpointSchema.optional(),
});

/** A database is whole only together with its write-ahead log. */
export async function moveSqlite(from: string, to: string): Promise<void> {
  for (const suffix of ['', '-wal', '-shm']) await moveIfPresent(from + suffix, to + suffix);
}

export async function moveIfPresent(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  await mkdir(path.dirname(to), { recursive: true, mode: 0o700 });
  await rename(from, to);
}
