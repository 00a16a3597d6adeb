import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { systemErrorCode } from '../errors';
import { writeDurably } from './durable-file';
import { Fault } from './fault';
import { type Checkpoint, checkpointSchema } from './statement';

/** The gap between two kept checkpoints may grow to this share of the events that came after them. */
const GAP_SHARE = 1 / 8;

/** One file for each checkpoint, named by its size, so that the server and commands can add theirs without a lock. */
export const checkpointFolder = (dataDir: string): string => path.join(dataDir, 'checkpoints');

const fileOf = (folder: string, size: number) => path.join(folder, `${String(size).padStart(12, '0')}.json`);

const unlessMissing = (error: unknown) => (systemErrorCode(error) === 'ENOENT' ? undefined : Promise.reject(error));

/** Largest first. */
async function sizesIn(folder: string): Promise<number[]> {
  const names = (await readdir(folder).catch(unlessMissing)) ?? [];
  return names
    .filter((name) => /^\d{12}\.json$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => b - a);
}

/** Latest first. Their signatures are not checked here. */
export async function* storedCheckpoints(dataDir: string): AsyncGenerator<Checkpoint> {
  const folder = checkpointFolder(dataDir);
  for (const size of await sizesIn(folder)) {
    const file = fileOf(folder, size);
    const text = await readFile(file, 'utf8').catch(unlessMissing);
    if (text !== undefined) yield parse(text, file);
  }
}

function parse(text: string, file: string): Checkpoint {
  try {
    return checkpointSchema.parse(JSON.parse(text));
  } catch {
    throw new Fault(`The checkpoint ${file} is damaged.`);
  }
}

export async function latestCheckpoint(dataDir: string): Promise<Checkpoint | undefined> {
  for await (const checkpoint of storedCheckpoints(dataDir)) return checkpoint;
}

/** Older ones are thinned out, which leaves about two hundred for a million events. They only help to place a fault. */
export async function storeCheckpoint(dataDir: string, checkpoint: Checkpoint): Promise<void> {
  const folder = checkpointFolder(dataDir);
  await writeDurably(fileOf(folder, checkpoint.size), `${JSON.stringify(checkpoint)}\n`, 'replace');
  const older = (await sizesIn(folder)).filter((size) => size < checkpoint.size);
  let kept = checkpoint.size;
  for (const [index, size] of older.entries()) {
    const gapWithout = kept - (older[index + 1] ?? 0);
    if (gapWithout <= (checkpoint.size - kept) * GAP_SHARE) await rm(fileOf(folder, size), { force: true });
    else kept = size;
  }
}

/** Keeps a checkpoint that a restore has overtaken, as evidence of what the log held. */
export async function setAside(dataDir: string, { size, at }: Checkpoint): Promise<void> {
  const folder = checkpointFolder(dataDir);
  const aside = path.join(folder, `before-restore-${at.slice(0, 10)}`);
  await mkdir(aside, { recursive: true });
  await rename(fileOf(folder, size), fileOf(aside, size)).catch(unlessMissing);
}
