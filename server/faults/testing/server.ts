import { onTestFinished } from 'vitest';
import { createProduct } from '../../testing/product';
import type { Sandbox } from '../../testing/sandbox';
import { watchGit } from './watched-git';

const HEAP_CAP_MIB = 192;

/** The built program on SQLite, with a small heap and a watched git, with an admin and an agent whose repository is `repo`. */
export async function watchedServer(env: NodeJS.ProcessEnv = {}, box?: Sandbox) {
  const product = createProduct({ NODE_OPTIONS: `--max-old-space-size=${HEAP_CAP_MIB}`, ...env }, box);
  onTestFinished(() => product.remove());
  const git = watchGit(product.box);
  Object.assign(product.env, git.env);
  await product.start();
  const repo = product.box.repository('site-0/app');
  const [admin, agent] = await Promise.all([product.addPerson('admin'), product.addAgent('builder', '--repo', repo)]);
  return {
    product,
    git,
    repo,
    admin,
    agent,
    sh: (script: string) => product.box.sh(script, repo),
    /** Does not wait for the call to end. */
    approve: (call: any) => admin.request('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest }),
  };
}

export const times = <Value>(count: number, make: (index: number) => Promise<Value>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
