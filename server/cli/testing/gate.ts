import { afterAll, beforeAll, expect } from 'vitest';
import { type Api, apiFor } from '../../testing/api';
import { createProduct } from '../../testing/product';

/** The built server with an admin, shared by the tests of one file. Each test takes an agent of its own. */
export function sharedGate(env: NodeJS.ProcessEnv = {}) {
  const product = createProduct(env);
  let admin: Api;
  let count = 0;
  beforeAll(async () => {
    await product.start();
    admin = await product.addPerson('admin');
  });
  afterAll(() => product.remove());

  /** A new agent, whose default repository is new too. */
  async function newAgent(settings: (repo: string) => object = (repo) => ({ repo })) {
    const name = `agent-${++count}`;
    const repo = product.box.repository(name);
    const { token } = await admin.trpc.agents.create.mutate({ name, ...settings(repo) });
    const calls = async (query = '') => (await admin.ok('GET', `/calls?agent=${name}${query}`)).items;
    const url = product.url();
    const env = { COUNTERSIGN_URL: url, COUNTERSIGN_TOKEN: token };
    return {
      name,
      repo,
      cwd: repo,
      url,
      token,
      env: { ...product.box.env, ...env },
      api: apiFor(url, token),
      calls,
      sh: (script: string) => product.box.sh(script, repo),
      allowAll: () => admin.ok('POST', '/rules', { effect: 'allow', agent: name }),
      /** Its one pending call, once there is one. */
      async pending() {
        await expect.poll(() => calls('&status=pending')).toHaveLength(1);
        return (await calls('&status=pending'))[0];
      },
    };
  }

  return {
    product,
    newAgent,
    approve: (call: any) => admin.approve(call),
    deny: (call: any, reason: string) => admin.ok('POST', `/calls/${call.id}/deny`, { reason }),
    admin: () => admin,
  };
}
