import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openToolbox } from '../tools/toolbox';
import { failureOf, interceptGit, tripwire, writeProgram } from './testing/programs';
import { createSandbox, sharedSandbox } from './testing/sandbox';

const box = await sharedSandbox({ limits: { networkSilenceSeconds: 0.5 } });
const { path } = box.repository();
const repo = await box.open(path);
/** Has git run a shell script, as it would run ssh. */
const script = (text: string, options = {}, within = repo) =>
  within.git(['script'], { config: { 'alias.script': `!${text}` }, ...options });
const hasEnded = (pid: string) =>
  box.sh(`kill -0 ${pid} 2>/dev/null && ! grep -qs ') Z' /proc/${pid}/stat || echo ended`) === 'ended';

test('a failure with nothing on stderr is a failure, unless that exit code is expected', async () => {
  const args = ['merge-base', '--is-ancestor', 'feat', 'main'];
  expect(await failureOf(repo.git(args))).toMatchObject({ code: 'git-error', result: { exitCode: 1 } });
  expect(await repo.git(args, { okExitCodes: [1] })).toMatchObject({ exitCode: 1 });
  expect(await failureOf(script('kill -9 $PPID'))).toMatchObject({ code: 'git-error' });
});

test("an error holds git's stderr, without credentials", async () => {
  const { message } = await failureOf(script('echo cannot reach https://user:hunter22@example.com >&2; exit 3'));
  expect(message).toMatch(/cannot reach https:.*example.com/);
  expect(message).not.toContain('hunter22');
});

test('git gets what credentials need, and nothing that redirects it or belongs to the server', async () => {
  const own = await createSandbox({
    env: {
      GIT_INDEX_FILE: 'elsewhere',
      GIT_SSH_COMMAND: 'ssh -i key',
      HELPER_TOKEN: 'kept',
      COUNTERSIGN_PASSWORD: 'secret',
      PATH: `.:${process.env.PATH}`,
    },
  });
  const lines = (await script('env', {}, await own.open(own.emptyRepository().path))).stdout.split('\n');
  expect(lines).toEqual(
    expect.arrayContaining(['GIT_SSH_COMMAND=ssh -i key', 'HELPER_TOKEN=kept', 'GIT_TERMINAL_PROMPT=0', 'LC_ALL=C']),
  );
  expect(lines.filter((line) => /^(GIT_INDEX_FILE|COUNTERSIGN_|PATH=(.*:)?\.:)/.test(line))).toEqual([]);
});

test('there is no terminal and no input to wait on', async () => {
  expect((await script('cat; (: </dev/tty) 2>/dev/null || echo no terminal')).stdout).toBe('no terminal\n');
});

test('endless output is cut, refused or stopped by its reader', async () => {
  expect(await script('yes', { maxBytes: 10, truncate: true })).toMatchObject({
    stdout: 'y\n'.repeat(5),
    truncated: true,
  });
  expect((await failureOf(script('yes', { maxBytes: 10 }))).message).toContain('limit of 10 bytes');
  expect(await script('yes', { onStdout: () => false })).toMatchObject({ stdout: '', truncated: true });
});

test('streamed output arrives whole and in order', async () => {
  const input = Buffer.from(Array.from({ length: 500_000 }, (_, index) => index).join());
  const chunks: Buffer[] = [];
  await script('cat', { input, onStdout: (chunk: Buffer) => chunks.push(chunk) });
  expect(Buffer.concat(chunks).equals(input)).toBe(true);
});

test('silence on the network is a timeout', async () => {
  expect(await failureOf(script('sleep 600', { network: { host: 'a' } }))).toMatchObject({ code: 'timeout' });
});

test("a stop ends git's children too, even those that ignore it", async () => {
  const stop = new AbortController();
  let pid = '';
  const onStderr = (text: string) => {
    pid ||= text.trim();
    stop.abort();
  };
  const stubborn = script("trap '' TERM; sleep 600 & echo $! >&2; wait", {
    network: { host: 'a', signal: stop.signal, onStderr },
  });
  await failureOf(stubborn);
  await expect.poll(() => hasEnded(pid)).toBe(true);
});

test('a daemon that git leaves behind does not hold up the answer', async () => {
  const pid = (await script('sleep 600 & echo $!')).stdout.trim();
  expect(hasEnded(pid)).toBe(false);
  process.kill(Number(pid));
});

test('a local command that outlasts its limit is a timeout', async () => {
  const own = await createSandbox();
  const { path } = own.repository();
  await own.call('git_log', {}, path);
  own.toolboxOptions.limits.localTimeoutSeconds = 0.2;
  interceptGit(own, 'sleep 600');
  expect(await failureOf(own.call('git_log', {}, path))).toMatchObject({ code: 'timeout' });
});

test("hooks in the server user's own config are off too", async () => {
  const own = await createSandbox();
  const hook = tripwire(own);
  const { path } = own.repository(
    `git config --global hook.mine.event post-checkout; git config --global hook.mine.command ${hook.program}`,
  );
  expect(await own.call('git_checkout', { ref: 'feat' }, path)).toMatchObject({ skippedHooks: ['post-checkout'] });
  expect(hook.tripped()).toBe(false);
});

test('a missing or old git stops the start with advice', async () => {
  const folder = fs.mkdtempSync(`${box.root}/bin-`);
  const open = () => openToolbox({ ...box.toolboxOptions, env: { PATH: folder } });
  await expect(open()).rejects.toThrow('git was not found. Install git 2.39');
  writeProgram(`${folder}/git`, 'echo git version 2.9.5');
  await expect(open()).rejects.toThrow('git 2.9.5 is too old');
});
