import { onTestFinished } from 'vitest';
import { signingKeyFile } from '../../audit/signing-key';
import { freshDatabaseUrl } from '../../db/testing/databases';
import { apiFor } from '../../testing/api';
import { createProduct } from '../../testing/product';

/** The built program on a fresh database, not yet started. It ends with the test. */
export async function freshProduct(env: NodeJS.ProcessEnv = {}) {
  const product = createProduct({ DATABASE_URL: await freshDatabaseUrl(), ...env });
  onTestFinished(() => product.remove());
  return product;
}

/** Running, with an admin and an agent whose default repository is `repo`. */
export async function runningProduct(env: NodeJS.ProcessEnv = {}) {
  const product = await freshProduct(env);
  await product.start();
  const repo = product.box.repository();
  const [admin, agent] = await Promise.all([product.addPerson('admin'), product.addAgent('builder', '--repo', repo)]);
  return { product, repo, admin, agent, git: (args: string) => product.box.sh(`git ${args}`, repo) };
}

/** Another running host on the same PostgreSQL, with its own data folder and workspace. */
export async function joinHost(first: Awaited<ReturnType<typeof runningProduct>>, name: string) {
  const product = createProduct({
    DATABASE_URL: first.product.env.DATABASE_URL,
    COUNTERSIGN_NODE_NAME: name,
    COUNTERSIGN_SIGNING_KEY: signingKeyFile(first.product.box),
  });
  onTestFinished(() => product.remove());
  await product.start();
  const [admin, agent] = [first.admin, first.agent].map(({ token }) => apiFor(product.url(), token));
  return { product, repo: product.box.repository(), admin, agent };
}
