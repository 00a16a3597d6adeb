import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Command } from './protocol';
import { startGit } from './start-git';

const command = (...args: string[]) => ({ args, cwd: os.tmpdir(), env: { PATH: process.env.PATH } }) as Command;

test('a silent command finishes without the sleep that simple-git would add', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await startGit(command('check-ref-format', 'refs/heads/a'), () => {})).toBe(0);
});

test('git leads a process group of its own, and simple-git keeps none of its output', async () => {
  await startGit(command('stripspace'), (child) => {
    expect(process.kill(-child.pid!, 0)).toBe(true);
    expect(child.stdout.listenerCount('data')).toBe(0);
    child.stdin.end();
  });
  expect.assertions(2);
});

test('git gets each variable whole, and not the package that they came in', async () => {
  const env = { PATH: process.env.PATH, GIT_AUTHOR_NAME: 'é "a=b"' };
  let printed = '';
  await startGit({ ...command('-c', 'alias.env=!env', 'env'), env }, (child) => {
    child.stdout.on('data', (chunk) => (printed += chunk));
    child.stdin.end();
  });
  expect(printed).toContain('GIT_AUTHOR_NAME=é "a=b"\n');
  expect(printed).not.toContain('COUNTERSIGN');
  await expect(startGit({ ...command('version'), env: { ...env, CUT: 'a\0b' } }, () => {})).rejects.toThrow('NUL');
});

test('a git that cannot be started is an error, not an exit code', async () => {
  await expect(startGit({ ...command('version'), env: { PATH: '/nowhere' } }, () => {})).rejects.toThrow();
});
