import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { onPostgres } from '../db/testing/databases';
import { freshProduct, runningProduct } from '../hosts/testing/hosts';
import { apiFor } from '../testing/api';

const ADMIN = 'admin@example.com';

/** A backup of a running server, with a hard reset that can be undone and a call that is still pending. */
async function backedUp() {
  const setting = await runningProduct();
  const { product, admin, agent, repo } = setting;
  product.box.sh('head -c 700000 /dev/urandom >readme', repo);
  const work = readFileSync(`${repo}/readme`);
  const reset = await admin.approve(await agent.submit('git_reset', { mode: 'hard', ref: 'HEAD' }));
  const pending = await agent.submit('git_branch', { name: 'topic' });
  const file = `${product.box.root}/it's a backup`;
  await product.cli('backup', file);
  return { ...setting, file, work, reset, pending };
}

test('a backup brings the log, the key and the undo data to a new machine, on either database', async () => {
  const { product, file, work, reset, repo } = await backedUp();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await product.stop();
  for (const database of onPostgres ? [{ DATABASE_URL: undefined }, {}] : [{}]) {
    const other = await freshProduct({ COUNTERSIGN_WORKSPACE: product.box.workspace, ...database });
    await other.cli('restore', file);
    expect(await other.cli('audit', 'key')).toBe(await product.cli('audit', 'key'));
    await other.start();
    const admin = apiFor(other.url(), await other.cli('user', 'token', ADMIN));
    expect((await admin.settled(await admin.ok('POST', `/calls/${reset.id}/undo`))).status).toBe('succeeded');
    expect(readFileSync(`${repo}/readme`).equals(work)).toBe(true);
    await other.cli('audit', 'verify');
    product.box.sh('git reset -q --hard', repo);
  }
});

test('a restore ends what was live, records itself, and keeps what it replaced', async () => {
  const { product, admin, agent, file, pending } = await backedUp();
  await admin.approve(pending);
  const later = await agent.submit('git_branch', { name: 'later' });
  expect(await product.run(['restore', file])).toMatchObject({ code: 1, stderr: expect.stringContaining('Stop it') });
  await product.stop();

  const { code, stderr } = await product.run(['restore', file]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('Unfinished calls ended: 1')]);
  await product.start();
  for (const api of [admin, agent]) expect((await api.request('GET', '/calls')).status).toBe(401);
  const again = apiFor(product.url(), await product.cli('user', 'token', ADMIN));
  expect((await again.get(pending)).status).toBe('cancelled');
  expect((await again.request('GET', `/calls/${later.id}`)).status).toBe(404);
  expect(await product.cli('audit', 'export')).toContain('"data.restored"');
  await product.cli('audit', 'verify');

  const [, aside] = /is kept in (.*)\./.exec(stderr);
  const replaced = (...args: string[]) => product.run([...args, '--data', aside], { env: { DATABASE_URL: '' } });
  expect((await replaced('audit', 'export')).stdout).toContain(later.id);
  expect((await replaced('audit', 'verify')).code).toBe(0);
});

test('a backup taken under load verifies', async () => {
  const { product, agent } = await runningProduct();
  let busy = true;
  const load = Array.from({ length: 4 }, async () => {
    while (busy) await agent.submit('git_branch', { name: 'topic', from: 'nowhere' });
  });
  await product.cli('backup', 'saved').finally(() => (busy = false));
  await Promise.all(load);
  const other = await freshProduct();
  await other.cli('restore', `${product.box.workspace}/saved`);
  await other.cli('audit', 'verify');
});

test('a file that is no whole backup changes nothing, and a backup overwrites nothing', async () => {
  const product = await freshProduct();
  const { data, workspace } = product.box;
  const failure = async (...args: string[]) => (await product.run(args)).stderr;
  expect(await failure('backup', 'saved')).toContain('nothing to back up');
  await product.cli('agent', 'add', 'builder');
  await product.cli('backup', 'saved');
  const whole = readFileSync(`${workspace}/saved`);
  expect(await failure('backup', 'saved')).toContain('exists');
  expect(await failure('backup', 'no/such/folder')).toContain('Cannot write the backup');
  expect(readdirSync(workspace)).toEqual(['saved']);

  const flipped = Buffer.from(whole);
  flipped[5000] ^= 1;
  for (const [content, message] of [
    [whole.subarray(0, whole.length / 2), 'cut short'],
    [flipped, 'is damaged'],
    ['notes', 'not a Countersign backup'],
  ]) {
    writeFileSync(`${workspace}/bad`, content);
    expect(await failure('restore', 'bad')).toContain(message);
  }
  expect(await failure('restore', 'missing')).toContain('There is no file');
  expect(readdirSync(data).filter((name) => /^(replaced|restoring)/.test(name))).toEqual([]);
  expect(await product.cli('agent', 'list')).toContain('builder');

  if (onPostgres) return;
  writeFileSync(`${data}/countersign.db`, 'the disk went bad '.repeat(100));
  await product.cli('restore', 'saved');
  expect(await product.cli('agent', 'list')).toContain('builder');
  expect(existsSync(`${data}/restoring`)).toBe(false);
});
