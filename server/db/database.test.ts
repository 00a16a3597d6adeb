import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { freshDatabase, someRow } from './testing/open';

test('an outside query never lands inside a transaction that is rolled back', async () => {
  const database = await (await freshDatabase()).open();
  let outside: Promise<unknown[]>;
  const doomed = database.exclusively(async (queries) => {
    await queries.attachment.create(someRow('rolled back'));
    outside = Promise.all([
      database.client.attachment.count({ where: { hash: 'rolled back' } }),
      database.client.attachment.create(someRow('acknowledged')),
    ]);
    await sleep(100);
    throw new Error('changed my mind');
  });
  await expect(doomed).rejects.toThrow('changed my mind');
  expect((await outside)[0]).toBe(0);
  expect(await database.client.attachment.findMany({ select: { hash: true } })).toEqual([{ hash: 'acknowledged' }]);
});

test('writers take turns', async () => {
  const database = await (await freshDatabase()).open();
  const appendCount = () =>
    database.exclusively(async (queries) => queries.attachment.create(someRow(`${await queries.attachment.count()}`)));
  const rows = await Promise.all(Array.from({ length: 20 }, appendCount));
  expect(new Set(rows.map(({ hash }) => hash)).size).toBe(20);
});

test("a watcher hears of another process's commit", async () => {
  const { open } = await freshDatabase();
  const [watching, writing] = [await open(), await open()];
  const onChange = vi.fn();
  watching.watch(onChange);
  await expect.poll(() => onChange).toHaveBeenCalled();
  onChange.mockClear();
  watching.mayHaveChanged();
  await writing.exclusively((queries) => queries.attachment.create(someRow('news')));
  await expect.poll(() => onChange).toHaveBeenCalled();
  expect(watching.mayHaveChanged()).toBe(true);
});

test('a database that a newer version wrote is refused', async () => {
  const { open } = await freshDatabase();
  await (await open()).client.$executeRaw`INSERT INTO migrations VALUES ('9999-from-the-future')`;
  await expect(open()).rejects.toThrow('written by a newer Countersign (9999-from-the-future)');
});
