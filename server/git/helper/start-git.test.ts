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

test('a git that cannot be started is an error, not an exit code', async () => {
  await expect(startGit({ ...command('version'), env: { PATH: '/nowhere' } }, () => {})).rejects.toThrow();
});
