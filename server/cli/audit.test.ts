import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createProduct } from '../testing/product';

test('an outsider verifies an export with only the file and the key', async () => {
  const { box, cli, run, remove } = createProduct();
  onTestFinished(remove);
  await cli('agent', 'add', 'builder');
  expect(await cli('audit', 'verify')).toMatch(/^Verified \d+ events? and 0 calls, against 1 checkpoint\.$/);
  expect(statSync(`${box.data}/signing-key.pem`).mode & 0o777).toBe(0o600);

  const [file, key] = [`${box.home}/log.jsonl`, `${box.home}/key.pem`];
  writeFileSync(file, await cli('audit', 'export'));
  writeFileSync(key, `\uFEFF${(await cli('audit', 'key')).replaceAll('\n', '\r\n')}`);
  const env = { COUNTERSIGN_DATA: `${box.home}/none` };
  const verify = (...args: string[]) => run(['audit', 'verify', ...args], { env });
  expect(await verify(file, '--key', key, '--checkpoint', file)).toMatchObject({ code: 0, stderr: '' });

  writeFileSync(file, readFileSync(file, 'utf8').replace('builder', 'other'));
  expect(await verify(file, '--key', key)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Event 1 was changed'),
  });
  expect(await verify()).toMatchObject({ code: 1, stderr: expect.stringContaining('no database') });
  expect(existsSync(env.COUNTERSIGN_DATA)).toBe(false);
  expect(await cli('audit', 'export', '--decided-by', 'admin@example.com')).toContain(
    '"filter":{"decidedBy":"admin@example.com"}',
  );
});
