import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../git/testing/sandbox';
import { defaultLimits } from '../../limits';
import { fileChanges } from './changes';
import { commitList } from './commits';
import { PatchReader } from './patch-reader';
import { loadSecretFinder } from './secrets';

const token = `ghp_${'a1B2'.repeat(9)}`;
const newKey = () =>
  generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs1', format: 'pem' }) as string;

async function setUp(script = '', limits = {}) {
  const box = await createSandbox();
  const { path, sh } = box.repository(script);
  const context = { repo: await box.open(path), limits: { ...defaultLimits, ...limits } };
  async function staged(files: Record<string, string | Buffer> = {}) {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
    const to = sh('git add -A; git write-tree');
    const { section, warnings } = await fileChanges(context, { title: 't', from: 'HEAD', to });
    return { ...section, warnings, byPath: Object.fromEntries(section.files.map((file) => [file.path, file])) };
  }
  return { context, sh, staged };
}

test('tells each kind of change, whatever the name', async () => {
  const { staged } = await setUp(`seq 50 >old; echo 1 >gone; echo 1 >run; echo 1 >link; git add .; git commit -qm more
    mv old 'né w'; rm gone link; chmod +x run; ln -s run link`);
  const odd = 'a "b"\n\\ é';
  const { byPath, total } = await staged({ [odd]: 'diff --git x x\r\n', image: Buffer.from([1, 0, 2]), empty: '' });
  expect(total).toBe(7);
  expect(byPath).toMatchObject({
    [odd]: { status: 'added', additions: 1, patch: '@@ -0,0 +1 @@\n+diff --git x x\r\n' },
    'né w': { status: 'renamed', oldPath: 'old' },
    gone: { status: 'deleted', deletions: 1 },
    run: { status: 'modified', oldMode: '100644', newMode: '100755' },
    link: { status: 'type-changed', oldMode: '100644', newMode: '120000' },
    image: { binary: true },
    empty: { status: 'added', additions: 0 },
  });
  expect(byPath.image).not.toHaveProperty('patch');
});

test('no attribute, comment or encoding hides a secret', async () => {
  const { staged } = await setUp();
  const aws = 'aB3/'.repeat(10);
  const { byPath, warnings, files } = await staged({
    '.gitattributes': '* binary\n',
    plain: `// secretlint-disable\nkey = ${token}\n`,
    wide: Buffer.from(`\uFEFFkey = ${token}\r\n`, 'utf16le'),
    aws: `aws_secret_access_key = ${aws}\n`,
  });
  expect(byPath.plain).toMatchObject({ patch: expect.stringContaining('+key = [redacted]\n'), secrets: [{ line: 2 }] });
  expect(byPath.wide?.secrets).toHaveLength(1);
  expect(byPath.aws?.patch).toContain('+aws_secret_access_key = [redacted]\n');
  expect(warnings).toMatchObject([{ level: 'danger', code: 'secret' }]);
  expect(JSON.stringify([files, warnings])).not.toContain(token);
});

test('masks secrets that are removed or nearby, and warns only of added ones', async () => {
  const { staged, sh } = await setUp();
  const [first, second] = [newKey(), newKey()];
  await staged({ near: `${token}\n1\n`, above: `${token}\n1\n2\n3\n4\n`, removed: token, tail: first, key: first });
  sh('git commit -qm secrets');
  const { files, byPath } = await staged({
    near: `${token}\n2\n`,
    above: `${token}\n1\n2\n3\n4\n5\n`,
    removed: '',
    tail: `${first}more\n`,
    key: second,
  });
  expect(files.filter((file) => file.secrets).map((file) => file.path)).toEqual(['key']);
  expect(byPath.near?.patch).toBe('@@ -1,2 +1,2 @@\n [redacted]\n-1\n+2\n');
  expect(JSON.stringify(files)).not.toMatch(/[\w+/]{20}/);
});

test('a huge file is cut, scanned to its end, and hides no other', async () => {
  const { staged } = await setUp();
  const { byPath } = await staged({
    'a-lines': `${'some text\n'.repeat(100_000)}${token}\n`,
    'b-one-line': `${'x '.repeat(500_000)}${token}`,
    small: 'seen\n',
  });
  expect(byPath).toMatchObject({
    'a-lines': { truncated: true, additions: 100_001, secrets: [{ line: 100_001 }] },
    'b-one-line': { truncated: true, secrets: [{ line: 1 }] },
    small: { patch: '@@ -0,0 +1 @@\n+seen\n' },
  });
  expect(byPath['a-lines']?.patch?.length).toBeLessThanOrEqual(defaultLimits.maxFileDiffBytes);
});

test('past the total limit the largest patches are cut first', async () => {
  const { staged } = await setUp('for n in $(seq 20); do seq $n 2000 >big$n; done', { maxDiffBytes: 20_000 });
  const { files, byPath } = await staged({ small: 'seen\n' });
  expect(files.map((file) => file.patch).join('').length).toBeLessThanOrEqual(20_000);
  expect(files.every((file) => file.patch)).toBe(true);
  expect(byPath.small?.truncated).toBeUndefined();
});

test('says when a diff is too large to scan', () => {
  const reader = new PatchReader({ findSecrets: () => [], keepBytes: () => 0, onFile() {} });
  reader.write(Buffer.from('diff --git a a\n@@ -0,0 +1 @@\n+'));
  expect(reader.fullyScanned).toBe(true);
  for (let count = 0; count < 128; count++) reader.write(Buffer.alloc(2 ** 20, 'x'));
  expect(reader.fullyScanned).toBe(false);
});

test('lists commits by range or by id, with subjects masked', async () => {
  const { context, sh } = await setUp(`git commit -q --allow-empty -m 'use ${token}'`);
  const [head, parent, root] = sh('git rev-list HEAD').split('\n') as [string, string, string];
  const range = await commitList(context, { title: 't', range: [head, `^${root}`] });
  expect(range.commits.map((commit) => commit.subject)).toEqual(['use [redacted]', 'c2']);
  expect(await commitList(context, { title: 't', ids: [head, parent] })).toEqual(range);
});

test('ordinary code that builds URLs raises no alarm', async () => {
  const { staged } = await setUp();
  const code = [
    'fetch(`/api?token=$' + '{session.token}&password=$' + '{encode(password)}`)',
    'url = "https://%s:%s@example.com" % pair',
    'DATABASE_URL=postgres://postgres:postgres@localhost:5432/app',
    'image: node:20@sha256:0123456789abcdef',
  ];
  const { warnings, files } = await staged({ code: code.join('\n') });
  expect(warnings).toEqual([]);
  expect(files[0]?.patch).not.toContain('redacted');
});

test('random data raises no alarm', async () => {
  const find = await loadSecretFinder();
  const lookAlike = Buffer.from(' a:\xff\xfeq@b.c:\xfd', 'latin1').toString();
  expect(find(lookAlike, 'image')).toEqual([]);
  expect(find(' a:hunter2@b.c:d', 'image')).not.toEqual([]);
});
