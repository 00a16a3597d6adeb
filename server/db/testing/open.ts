import { onTestFinished } from 'vitest';
import { createSandbox } from '../../testing/sandbox';
import { openDatabase } from '../database';
import { freshDatabaseUrl } from './databases';

/** A fresh database. Each `open` is like another process on it, and is closed with the test. */
export async function freshDatabase() {
  const box = createSandbox();
  onTestFinished(box.remove);
  const location = { dataDir: box.home, databaseUrl: await freshDatabaseUrl() };
  async function open() {
    const database = await openDatabase(location);
    onTestFinished(() => database.close());
    return database;
  }
  return { ...location, open };
}

export const someRow = (hash: string) => ({ data: { hash, content: 'text', createdAt: new Date() } });
