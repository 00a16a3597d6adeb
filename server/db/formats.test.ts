import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { browserAt } from '../auth/testing/browser';
import { freshProduct } from '../hosts/testing/hosts';
import { packagePath } from '../package-root';
import { apiFor } from '../testing/api';
import { PASSWORD } from '../testing/product';
import { onPostgres } from './testing/databases';

/** What each release wrote, made by `testing/record-format.ts`. The signing keys in them signed nothing else. */
const FORMATS = packagePath('server/db/testing/formats');
const cases = readdirSync(FORMATS).flatMap((archive) => ['data folder', 'backup'].map((kind) => [kind, archive]));

test.for(cases)('the %s in %s opens, verifies and takes new calls', async ([kind, archive]) => {
  const product = await freshProduct();
  const { box } = product;
  box.sh(`tar -xzf '${FORMATS}/${archive}' ${kind === 'backup' ? 'backup calls.json' : ''}`, box.root);
  if (kind === 'backup') await product.cli('restore', `${box.root}/backup`);
  else if (onPostgres) await product.cli('move-to-postgres');
  await product.start();

  expect((await browserAt(product.url()).signIn('admin@example.com', PASSWORD)).status).toBe(200);
  const admin = apiFor(product.url(), await product.cli('user', 'token', 'admin@example.com'));
  const calls = JSON.parse(readFileSync(`${box.root}/calls.json`, 'utf8'));
  expect((await admin.ok('GET', '/calls')).items).toMatchObject(calls);
  expect((await admin.ok('GET', '/calls?q=needle')).items).toMatchObject([{ tool: 'git_commit' }]);

  const agent = await product.addAgent('newcomer', '--repo', box.repository());
  expect((await admin.approve(await agent.submit('git_branch', { name: 'topic' }))).status).toBe('succeeded');
  expect((await agent.submit('git_branch_delete', { name: 'topic' })).status).toBe('denied');
  await product.cli('audit', 'verify');
});
