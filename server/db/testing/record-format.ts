// Run at each release, after the build: `npx tsx server/db/testing/record-format.ts`.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { version } from '../../../package.json';
import { packagePath } from '../../package-root';
import { createProduct } from '../../testing/product';

const product = createProduct({ COUNTERSIGN_NODE_NAME: 'fixture', USER: 'fixture' });
const { box } = product;
try {
  await product.start();
  const repo = box.repository();
  const [admin, agent] = [await product.addPerson('admin'), await product.addAgent('builder', '--repo', repo)];
  await admin.ok('POST', '/rules', { effect: 'deny', tool: 'git_branch_delete' });
  box.sh('echo three >>readme', repo);
  await admin.approve(
    await agent.submit('git_commit', { message: 'third', files: ['readme'] }, { intent: 'a needle' }),
  );
  await agent.submit('git_status');
  await admin.ok('POST', `/calls/${(await agent.submit('git_branch', { name: 'denied' })).id}/deny`, { reason: 'no' });
  const { items } = await admin.ok('GET', '/calls');
  await product.stop();
  await product.cli('backup', `${box.root}/backup`);
  writeFileSync(`${box.root}/calls.json`, JSON.stringify(items.map(({ url, ...call }) => call)));
  rmSync(`${box.data}/git`, { recursive: true });
  const archive = packagePath(`server/db/testing/formats/${version}.tar.gz`);
  execFileSync('tar', ['-czf', archive, '--numeric-owner', '-C', box.root, 'data', 'backup', 'calls.json']);
  console.info(`Wrote ${archive}`);
} finally {
  await product.remove();
}
