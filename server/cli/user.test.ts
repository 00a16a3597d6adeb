import { expect, onTestFinished, test } from 'vitest';
import { browserAt, tokenIn } from '../auth/testing/browser';
import { freshDatabaseUrl } from '../db/testing/databases';
import { createProduct, PASSWORD } from '../testing/product';

async function startProduct() {
  const product = createProduct({ DATABASE_URL: await freshDatabaseUrl() });
  onTestFinished(product.remove);
  await product.start();
  const setUp = (email: string, token = tokenIn(product.output())) =>
    browserAt(product.url()).mutate('auth.setup', { token, email, password: PASSWORD });
  return { product, setUp };
}

test('the printed link makes the first admin, once', async () => {
  const { product, setUp } = await startProduct();
  expect((await setUp('guess@example.com', 'csign_guess')).status).toBe(403);
  const replies = await Promise.all(['a', 'b', 'c'].map((name) => setUp(`${name}@example.com`)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 403, 403]);
  expect(await product.cli('user', 'list')).toMatch(/^[abc]@example.com\tadmin\tactive$/);

  await product.stop();
  await product.start();
  expect((await setUp('late@example.com')).status).toBe(403);
  expect(product.output().match(/#token=/g)).toHaveLength(1);
});

test('what a command changes holds at once in a running server', async () => {
  const { product, setUp } = await startProduct();
  const admin = await product.addPerson('admin');
  expect((await setUp('late@example.com')).status).toBe(403);
  expect((await product.run(['user', 'disable', 'admin@example.com'])).stderr).toMatch(/is the last admin/);

  const email = 'second@example.com';
  const [second, agent] = [await product.addPerson('admin', email), await product.addAgent('builder')];
  const browser = browserAt(product.url());
  await Promise.all([browser.signIn(email), second.ok('GET', '/people'), agent.ok('GET', '/calls')]);
  expect((await browser.user()).email).toBe(email);

  await product.cli('user', 'role', email, 'auditor');
  expect((await second.request('GET', '/people')).status).toBe(403);
  await product.cli('user', 'password', email);
  expect(await browser.user()).toBeNull();
  await product.cli('user', 'disable', email);
  expect((await second.request('GET', '/calls')).status).toBe(401);
  await product.cli('user', 'enable', email);
  expect((await browser.signIn(email)).status).toBe(200);
  await product.cli('agent', 'revoke', 'builder');
  expect((await agent.request('GET', '/calls')).status).toBe(401);
  await admin.ok('GET', '/calls');
});
