import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatConfig, parseEntry } from '../config';
import { canRun, failureOf, tripwire } from '../testing/programs';
import { createSandbox, sharedSandbox } from '../testing/sandbox';

const box = await sharedSandbox();
const repo = box.repository();
const stock = fs.readFileSync(`${repo.path}/.git/config`, 'utf8');
const status = (path = repo.path) => box.call('git_status', {}, path);
const FILTER_ALL = `echo '* filter=x' >"$(git rev-parse --git-path info/attributes)"; touch -t 200101010000 f`;
const SUBMODULE = `git -c protocol.file.allow=always submodule -q add ${repo.path} sub; git commit -qm sub`;

function setOnly(setting: string) {
  const [key, value] = setting.split(/=(.*)/s);
  fs.writeFileSync(`${repo.path}/.git/config`, stock + formatConfig([{ key, value }]));
  return key;
}

test.each([
  ...['filter.x.clean=x', 'filter.lfs.smudge=git-lfs smudge -- %f; x', 'filter.LFS.process=git-lfs filter-process'],
  ...['merge.x.driver=x', 'merge.default=union', 'diff.external=x', 'diff.x.command=x', 'pull.twohead=ours'],
  ...[
    'core.sshCommand=x',
    'core.gitProxy=x',
    'core.askPass=x',
    'core.alternateRefsCommand=x',
    'core.protectNTFS=false',
  ],
  ...['credential.helper=x', 'credential.https://example.com.helper=x', 'gpg.program=x', 'gpg.ssh.defaultKeyCommand=x'],
  ...['remote.origin.uploadpack=x', 'remote.a-b.receivepack=x', 'remote.origin.vcs=x', 'remote.origin.proxy=x'],
  ...['hook.x.command=x', 'lfs.extension.x.clean=x', 'lfs.customtransfer.x.path=x', 'lfs.url=x', 'lfs.storage=x'],
  ...['core.worktree=/', 'url.x.insteadOf=y', 'url.x.pushInsteadOf=y', 'branch.main.mergeOptions=-s ours'],
  ...['include.path=x', 'includeIf.onbranch:x.path=x', 'submodule.x.update=!x', 'protocol.ext.allow=always'],
  ...['http.proxy=x', 'http.sslVerify=false', 'http.cookieFile=x', 'fetch.bundleURI=x', 'push.pushOption=x'],
  ...['core.excludesFile=~/.gitconfig', 'core.attributesFile=/outside', 'core.keyOfSomeLaterGit=x'],
])('%s is unsafe', async (setting) => {
  const key = setOnly(setting);
  const failure = await failureOf(status());
  expect(failure).toMatchObject({ code: 'unsafe-repo', details: { repo: repo.path } });
  expect(failure.details.key.toLowerCase()).toBe(key.toLowerCase());
  expect(failure.message).toContain(failure.details.key);
});

test.each([
  ...[
    'core.hooksPath=.husky/_',
    'core.editor=code --wait',
    'core.fsmonitor=true',
    'core.autocrlf=input',
    'alias.st=!x',
  ],
  ...[
    'filter.lfs.process=git-lfs filter-process',
    'filter.lfs.smudge=git-lfs smudge --skip -- %f',
    'lfs.https://example.com/a.git/info/lfs.access=basic',
  ],
  ...[
    'remote.origin.gh-resolved=base',
    'branch.main.vscode-merge-base=origin/main',
    'branch.main.github-pr-owner-number=a#b#1',
  ],
  ...[
    'pull.rebase=true',
    'push.autoSetupRemote=true',
    'rerere.enabled=true',
    'maintenance.strategy=incremental',
    'gc.auto=0',
  ],
  ...[
    'gitflow.branch.master=main',
    'constructor.x=y',
    'mergetool.x.cmd=x',
    'diff.rails_credentials.textconv=bin/rails',
  ],
  ...[
    'user.signingKey=ABCD',
    'gpg.format=ssh',
    'http.postBuffer=524288000',
    'core.excludesFile=~/.gitignore_global',
    'blame.ignoreRevsFile=x',
  ],
])('%s is ordinary', async (setting) => {
  setOnly(setting);
  expect(await status()).toMatchObject({ branch: 'main' });
});

test('a config with a BOM, CRLF and other case is read like any other, and a broken one is named', async () => {
  fs.writeFileSync(`${repo.path}/.git/config`, `\ufeff${stock}[CORE] SshCOMMAND = x\n`.replaceAll('\n', '\r\n'));
  expect((await failureOf(status())).details).toMatchObject({ key: 'core.sshcommand', value: 'x' });
  fs.writeFileSync(`${repo.path}/.git/config`, '[broken');
  expect(await failureOf(status())).toMatchObject({
    code: 'git-error',
    message: expect.stringContaining('.git/config'),
  });
  setOnly('user.name=Test');
});

test.each([
  'http.extraHeader=Authorization: Basic c2VjcmV0',
  'credential.helper=!f() { echo password=c2VjcmV0; }; f',
  'http.proxy=http://user:c2VjcmV0@proxy.example.com',
  'url.https://user:c2VjcmV0@example.com/.insteadOf=x',
])('the credential in %s is not repeated', async (setting) => {
  setOnly(setting);
  const { message, details } = await failureOf(status());
  expect(details.valueHash).toMatch(/^[0-9a-f]{64}$/);
  expect(message + JSON.stringify(details)).not.toContain('c2VjcmV0');
  setOnly('user.name=Test');
});

test('trust covers one key with one value, until it is withdrawn', async () => {
  const own = await createSandbox();
  const filter = tripwire(own);
  const { path, sh } = own.repository(`git config filter.x.clean ${filter.program}; ${FILTER_ALL}`);
  const read = () => own.call('git_status', {}, path);
  own.trusted.push((await failureOf(read())).details);
  expect(filter.tripped()).toBe(false);
  await read();
  expect(filter.tripped()).toBe(true);

  sh('git config filter.x.clean cat');
  expect(await failureOf(read())).toMatchObject({ code: 'unsafe-repo' });
  sh(`git config filter.x.clean ${filter.program}`);
  own.trusted.length = 0;
  expect(await failureOf(read())).toMatchObject({ code: 'unsafe-repo' });
});

test('a trusted include is read, and what it holds is still checked', async () => {
  const own = await createSandbox();
  const { path, sh } = own.repository('git config include.path ../shared; git config -f shared user.name Included');
  own.trusted.push((await failureOf(own.open(path))).details);
  expect((await own.open(path)).config.get('user.name')).toBe('Included');
  sh('git config -f shared core.sshCommand x');
  expect((await failureOf(own.open(path))).details.key).toBe('core.sshcommand');
});

test.each([
  ['config.worktree', 'git config extensions.worktreeConfig true; git config --worktree filter.x.clean x'],
  ["a submodule's config", `${SUBMODULE}; git -C sub config filter.x.clean x`],
])('looks in %s', async (_name, setup) => {
  expect((await failureOf(status(box.repository(setup).path))).details.key).toBe('filter.x.clean');
});

test('an ordinary submodule passes, from outside and from inside', async () => {
  const { path } = box.repository(SUBMODULE);
  expect(await status(path)).toMatchObject({ unstaged: [] });
  expect(await box.call('git_checkout', { ref: 'feat' }, `${path}/sub`)).toMatchObject({ branch: 'feat' });
});

test('git stays out of a nested repository that no .gitmodules names', async () => {
  const filter = tripwire(box);
  const { path, sh } = box.repository(`git clone -q . nested; git add nested; git commit -qm nested; git branch same
    git switch -qc more; echo 2 >f; git commit -qam more; git switch -q main
    cd nested; git config filter.x.clean ${filter.program}; ${FILTER_ALL}`);
  await status(path);
  await box.call('git_diff', { ref: 'HEAD' }, path);
  for (const ref of ['same', 'more', 'feat', 'main']) await box.call('git_checkout', { ref }, path);
  expect(filter.tripped()).toBe(false);
  sh('git status');
  expect(filter.tripped()).toBe(true);
});

test.each([
  ['config', 'git config'],
  ['config.worktree', 'git config --worktree'],
])('git runs on the checked settings when %s changes after the check', async (_name, set) => {
  const filter = tripwire(box);
  const { path, sh } = box.repository('git config extensions.worktreeConfig true');
  const planned = await box.plan('git_checkout', { ref: 'feat' }, path);
  sh(`${set} filter.x.smudge ${filter.program}; ${FILTER_ALL}`);
  await planned.run();
  expect(filter.tripped()).toBe(false);
});

test.runIf(canRun('git-lfs'))('git-lfs runs on the checked settings too', async () => {
  const extension = tripwire(box);
  const { path, sh } = box.repository(
    'git lfs install --local; git lfs track f; git add --renormalize .; git commit -qm lfs',
  );
  const planned = await box.plan('git_diff', {}, path);
  sh(
    `git config lfs.extension.x.clean ${extension.program}; git config lfs.extension.x.smudge cat; git config lfs.extension.x.priority 0; echo edit >f`,
  );
  expect((await planned.run()).diff).toContain('+oid sha256:');
  expect(extension.tripped()).toBe(false);
  sh('git diff');
  expect(extension.tripped()).toBe(true);
});

test("a change to the server user's config is seen at once, and one to the private copy never", async () => {
  const { path } = box.repository();
  await (await box.open(path)).git(['config', 'user.name', 'Private']);
  expect((await (await box.open(path)).git(['config', 'user.name'])).stdout).toBe('Test\n');
  box.sh('git config --global user.name Renamed');
  expect((await box.open(path)).config.get('user.name')).toBe('Renamed');
});

test('git reads back exactly the entries of a private config', () => {
  const text = (...more: string[]) =>
    fc.string({ unit: fc.constantFrom(...'a"\\ \t#;[]=.é\r\b', ...more), maxLength: 8 });
  const entry = fc.record({ key: text().map((name) => `remote.${name}.url`), value: fc.option(text('\n')) });
  const entries = fc.sample(entry, { seed: 1, numRuns: 2000 }).map((each) => ({ ...each }));
  fs.writeFileSync(`${box.root}/written`, formatConfig(entries));
  expect(box.sh(`git config -f ${box.root}/written -l -z`).split('\0').slice(0, -1).map(parseEntry)).toEqual(entries);
});
