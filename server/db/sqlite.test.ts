import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../testing/sandbox';
import { openSqlite, sqliteFile } from './sqlite';

function emptyFolder() {
  const box = createSandbox();
  onTestFinished(box.remove);
  return box.workspace;
}

test('every commit is synced to a write-ahead log, over one connection', async () => {
  const database = openSqlite(emptyFolder());
  onTestFinished(() => database.close());
  const descriptors = () => (existsSync('/dev/fd') ? readdirSync('/dev/fd').length : 0);
  // A temporary table exists only on the connection that made it.
  await database.client.$executeRaw`CREATE TEMP TABLE marks (n INTEGER)`;
  const before = descriptors();
  for (let n = 0; n < 200; n++)
    await database.exclusively((queries) => queries.$executeRaw`INSERT INTO marks VALUES (1)`);
  expect(descriptors()).toBeLessThanOrEqual(before);
  const [state] = await database.exclusively(
    (queries) => queries.$queryRaw`
      SELECT journal_mode AS journal, CAST(synchronous AS TEXT) AS synchronous,
        CAST(foreign_keys AS TEXT) AS foreignKeys, (SELECT CAST(count(*) AS TEXT) FROM marks) AS marks
      FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys`,
  );
  expect(state).toEqual({ journal: 'wal', synchronous: '2', foreignKeys: '1', marks: '200' });
});

test('only its owner can read the database', async () => {
  const folder = emptyFolder();
  const database = openSqlite(folder);
  onTestFinished(() => database.close());
  const modes = readdirSync(folder).map((name) => statSync(`${folder}/${name}`).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o600]);
});

test('a file that is no database is named and left as it is', () => {
  const folder = emptyFolder();
  writeFileSync(sqliteFile(folder), 'notes '.repeat(100));
  expect(() => openSqlite(folder)).toThrow(/Cannot open .*countersign\.db .*not a database/);
  expect(statSync(sqliteFile(folder)).size).toBe(600);
});
