import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../db/database';
import { Prisma } from '../db/generated/sqlite/client';
import { sqliteFile } from '../db/sqlite';
import { freshDatabaseUrl } from '../db/testing/databases';
import { freshProduct, joinHost, runningProduct } from '../hosts/testing/hosts';
import { createSandbox } from '../testing/sandbox';
import { snapshotPostgres, withIdlePostgres } from './transfer';

test('one command moves an install, with its tokens, its pending calls and a log that verifies', async () => {
  const setting = await runningProduct({ DATABASE_URL: undefined });
  const { product, admin, agent, repo } = setting;
  const url = await freshDatabaseUrl();
  product.box.sh('echo three >>readme', repo);
  await admin.approve(await agent.submit('git_add', { paths: ['readme'] }));
  const pending = await agent.submit('git_branch', { name: 'topic' });
  expect((await product.run(['move-to-postgres', url])).stderr).toContain('Stop it before you move');
  await product.stop();
  const exported = await product.cli('audit', 'export');

  await product.cli('move-to-postgres', url);
  expect((await product.run(['agent', 'list'])).stderr).toContain('was moved to PostgreSQL. Set DATABASE_URL');
  product.env.DATABASE_URL = url;
  expect(await product.cli('audit', 'export')).toBe(exported);
  await product.start('--node-name', 'a');
  const other = await joinHost(setting, 'b');
  expect((await other.admin.approve(pending)).status).toBe('succeeded');
  expect((await admin.approve(await agent.submit('git_commit', { message: 'third' }))).status).toBe('succeeded');
  await product.cli('audit', 'verify');
});

test('a database that is in use is not moved onto or restored over', async () => {
  const { product: occupant } = await runningProduct();
  const url = occupant.env.DATABASE_URL;
  const product = await freshProduct({ DATABASE_URL: undefined });
  await product.cli('agent', 'add', 'mover');
  await product.cli('backup', 'saved');
  expect((await product.run(['restore', 'saved', '--database-url', url])).stderr).toContain('on every host first');
  await occupant.stop();
  expect((await product.run(['move-to-postgres', url])).stderr).toContain('already holds an audit log');
  expect(await product.cli('agent', 'list')).toContain('mover');
});

test('every column of every model survives the way there and back', async () => {
  const box = createSandbox();
  onTestFinished(box.remove);
  const databaseUrl = await freshDatabaseUrl();
  const SAMPLES = {
    String: 'ünï "\\ 😀\n',
    Int: 7,
    BigInt: 2n ** 40n,
    Float: 0.1,
    Boolean: true,
    DateTime: new Date(1700000000123),
  };
  const tables = (client) =>
    Object.values(Prisma.ModelName).map((name) => client[name[0].toLowerCase() + name.slice(1)]);
  async function rowsIn(location, prepare = async (_client) => {}) {
    const { client, close } = await openDatabase(location);
    await prepare(client);
    return Promise.all(tables(client).map((table) => table.findMany())).finally(close);
  }

  // One row each, with the same values throughout, satisfies every foreign key.
  const original = await rowsIn({ dataDir: box.home }, async (client) => {
    await client.$executeRaw`PRAGMA foreign_keys = OFF`;
    for (const table of tables(client)) {
      const fields = Object.entries<any>(table.fields).map(([name, { typeName }]) => [name, SAMPLES[typeName]]);
      await table.create({ data: Object.fromEntries(fields) });
    }
  });
  await withIdlePostgres(databaseUrl, (postgres) => postgres.replaceWith(sqliteFile(box.home)));
  await snapshotPostgres(databaseUrl, sqliteFile(box.workspace));
  expect(await rowsIn({ databaseUrl })).toEqual(original);
  expect(await rowsIn({ dataDir: box.workspace })).toEqual(original);
});
