import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createProduct } from '../testing/product';
import { checkEnforcement } from './doctor/enforcement';
import { sharedGate } from './testing/gate';

const gate = sharedGate();

test('a sound laptop install passes, and is called advisory with the reasons and no secret', async () => {
  const { env } = await gate.newAgent();
  gate.product.box.sh(
    'mkdir ~/.ssh; touch ~/.ssh/{id_ed25519,known_hosts}; git config --global credential.helper store',
  );
  const { code, stdout } = await gate.product.run(['doctor'], { env: { ...env, GH_TOKEN: 'hush' } });
  expect(code).toBe(0);
  for (const subject of ['git', 'database', 'workspace', 'server', 'token'])
    expect(stdout).toMatch(RegExp(`ok +${subject}`));
  expect(stdout).toMatch(/advisory: .*server's data.*\n +Fix:/);
  expect(stdout).toContain("GH_TOKEN, ~/.ssh/id_ed25519, git's credential.helper\n");
  expect(stdout).not.toContain('hush');
});

test('each fault is named with its fix, and nothing is created', async () => {
  const stopped = createProduct();
  onTestFinished(() => stopped.remove());
  await stopped.start();
  await stopped.stop();
  const { root, home } = stopped.box;
  const args = ['doctor', '--url', stopped.url(), '--data', `${root}/none`, '--workspace', `${home}/.gitconfig`];
  const { code, stdout } = await stopped.run(args, { env: { PATH: root } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/fail +git +git was not found. Install/);
  expect(stdout).toMatch(/fail +workspace .* is not a folder\n +Fix:/);
  expect(stdout).toMatch(/fail +server +no answer.*\n +Fix: Start it/);
  expect(fs.existsSync(`${root}/none`)).toBe(false);

  const env = { COUNTERSIGN_URL: gate.product.url(), COUNTERSIGN_TOKEN: gate.admin().token };
  expect((await gate.product.run(['doctor'], { env })).stdout).toMatch(/fail +token +is a person's/);
});

test("the gate is enforced only for a user without credentials, data or the server's own account", () => {
  const { root } = gate.product.box;
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', `${root}/none`);
  vi.stubEnv('PATH', `${root}/none`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const elsewhere = { data: `${root}/none` };
  expect(checkEnforcement(elsewhere, 'https://gate.example.com', true)).toMatchObject([{ level: 'ok' }]);
  if (process.platform === 'linux')
    expect(checkEnforcement(elsewhere, gate.product.url(), true)).toMatchObject([{ level: 'warn' }]);
});
