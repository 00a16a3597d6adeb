import { expect, onTestFinished, test } from 'vitest';
import { refusalOf } from '../api/refusals';
import type { Database } from './database';
import { openPostgres } from './postgres';
import { cableTo } from './testing/cable';
import { freshDatabaseUrl, queryPostgres } from './testing/databases';
import { someRow } from './testing/open';

const isUnavailable = (error: unknown) => refusalOf(error).status === 503;

async function open(url: string) {
  const database = await openPostgres(url, 1000);
  onTestFinished(() => database.close());
  return database;
}

const write = (database: Database, hash: string) =>
  database.exclusively((queries) => queries.attachment.create(someRow(hash)));
const hashesIn = async (url: string) =>
  (await queryPostgres(url, 'SELECT hash FROM attachments')).map(({ hash }) => hash);

test.for(['cut', 'silence'])('a %s in mid-transaction refuses work, commits nothing, and heals', async (fault) => {
  const url = await freshDatabaseUrl();
  const cable = await cableTo(url);
  const database = await open(cable.url);
  await database.peers.claim('a');
  const torn = database.exclusively(async (queries) => {
    await queries.attachment.create(someRow('torn'));
    cable[fault]();
  });
  await expect(torn).rejects.toSatisfy(isUnavailable);
  await expect(database.client.attachment.count()).rejects.toSatisfy(isUnavailable);
  cable.mend();
  await expect.poll(() => write(database, 'healed')).toBeDefined();
  expect(await hashesIn(url)).toEqual(['healed']);
  expect(await database.peers.runningAmong(['a', 'b'])).toEqual(['a']);
});

test('a command, which has no standing connection, gives up on a frozen database too', async () => {
  const cable = await cableTo(await freshDatabaseUrl());
  const database = await open(cable.url);
  await write(database, 'before');
  cable.silence();
  await expect(write(database, 'frozen')).rejects.toSatisfy(isUnavailable);
});

test('a host that vanishes with the writer lock loses the lock and its name', async () => {
  const url = await freshDatabaseUrl();
  const cable = await cableTo(url);
  const [vanishing, other] = [await open(cable.url), await open(url)];
  await vanishing.peers.claim('a');
  let blocked: Promise<unknown>;
  const torn = vanishing.exclusively(async (queries) => {
    await queries.attachment.create(someRow('torn'));
    cable.silence();
    blocked = write(other, 'other');
  });
  await expect(torn).rejects.toSatisfy(isUnavailable);
  await blocked;
  expect(await hashesIn(url)).toEqual(['other']);
  await expect.poll(() => other.peers.runningAmong(['a'])).toEqual([]);

  // While it was away its name went to another server, so it must stay out.
  expect(await other.peers.claim('a')).toBe(true);
  cable.mend();
  await expect.poll(() => write(vanishing, 'late').catch(({ message }) => message)).toContain('another server holds');
});

test('writers on several connections take turns, durably, whatever the defaults of the database', async () => {
  const url = await freshDatabaseUrl();
  const name = new URL(url).pathname.slice(1);
  await queryPostgres(url, `ALTER DATABASE ${name} SET synchronous_commit = off`);
  await queryPostgres(url, `ALTER DATABASE ${name} SET default_transaction_isolation = 'repeatable read'`);
  const hosts = await Promise.all([open(url), open(url), open(url)]);
  const appendCount = (database: Database) =>
    database.exclusively(async (queries) => queries.attachment.create(someRow(`${await queries.attachment.count()}`)));
  await Promise.all([...hosts, ...hosts, ...hosts].map(appendCount));
  expect((await hashesIn(url)).sort().join('')).toBe('012345678');
  const setting = await hosts[0].exclusively((queries) => queries.$queryRaw`SHOW synchronous_commit`);
  expect(setting).toEqual([{ synchronous_commit: 'on' }]);
});

test('a database that cannot be reached is named without its password', async () => {
  const cable = await cableTo(await freshDatabaseUrl());
  cable.cut();
  const { message } = await openPostgres(cable.url.replace('@', ':hunter2@')).catch((error) => error);
  expect(message).toMatch(/^Cannot connect to PostgreSQL \(.+\)\. Check DATABASE_URL\.$/);
  expect(message).not.toContain('hunter2');
});
