import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact, redactJson } from './redact';

const github = `ghp_${'a1B2'.repeat(9)}`;

test.each([
  ['https://user:hunter2@example.com/r.git', 'https://user:[redacted]@example.com/r.git'],
  [' https://user:a b/c@d#e?\'"@example.com/r.git\n', ' https://user:[redacted]@example.com/r.git\n'],
  ['https://me@example.com:pw/x@example.com/r', 'https://me@example.com:[redacted]@example.com/r'],
  ["fatal: unable to access 'http://u:p%40w@[::1]:80/r/'", "fatal: unable to access 'http://u:[redacted]@[::1]:80/r/'"],
  ['https://user:123/x@example.com/r', 'https://user:[redacted]@example.com/r'],
  ['https://user:a\nb@example.com/r', 'https://user:[redacted]\n[redacted]@example.com/r'],
  ['me@example.com:hunter2@host:r', 'me@example.com:[redacted]@host:r'],
  ['user:hunter2@host:r.git', 'user:[redacted]@host:r.git'],
  ['user:hunter2@example.com/r.git', 'user:[redacted]@example.com/r.git'],
  ['cloning user:hunter2@example.com:r.git now', 'cloning user:[redacted]@example.com:r.git now'],
  ['https://glpat-short@example.com/r', 'https://[redacted]@example.com/r'],
  ['https://%67hp_short@example.com/r', 'https://[redacted]@example.com/r'],
  [`https://${'f0'.repeat(20)}:x-oauth-basic@example.com/r`, 'https://[redacted]@example.com/r'],
  [`${'f0'.repeat(20)}@host:r`, '[redacted]@host:r'],
  [
    'see https://a.example/?next=https://u:pw@b.example/',
    'see https://a.example/?next=https://u:[redacted]@b.example/',
  ],
  ['https://example.com/r?private_token=abcdef12&x=1', 'https://example.com/r?private_token=[redacted]&x=1'],
  [`GITHUB_TOKEN=${github}.`, 'GITHUB_TOKEN=[redacted].'],
  ['> Authorization: Basic dXNlcjpwYXNz', '> Authorization: Basic [redacted]'],
  [
    `-----BEGIN RSA PRIVATE KEY-----\r\n${'MIIE'.repeat(16)}\r\nabc=\r\n-----END RSA PRIVATE KEY-----`,
    '-----BEGIN RSA PRIVATE KEY-----\r\n[redacted]\r\n[redacted]\r\n-----END RSA PRIVATE KEY-----',
  ],
])('masks %j', (text, masked) => {
  expect(redact(text)).toBe(masked);
  expect(redact(masked)).toBe(masked);
});

test.each([
  'https://org@dev.azure.com/org/project/_git/r',
  'ssh://git@example.com:2222/a@b.git',
  'ssh://git@[::1]:2222/a@b.git',
  'git@example.com:team/r.git',
  'git@example.com:team/r@v1.2/x.git',
  'git@[::1]:r.git',
  'http://localhost:3000/@vite/client',
  '{"url":"http://localhost:3000","by":"operator@example.com"}',
  'Pin node:20@sha256:0123456789abcdef',
  'node:20@sha256:0123456789abcdef',
  'main:node_modules/@types/node',
  'Use https://oauth2:$GITLAB_TOKEN@example.com/r in CI',
  'Send Authorization: Bearer authentication with each request',
  'Authorization: Bearer YOUR_TOKEN',
  'Detect -----BEGIN PRIVATE KEY----- in uploads',
  'Tokens start with ghp_ or glpat-',
  'Co-authored-by: Operator <operator@example.com>',
  '0123456789abcdef0123456789abcdef01234567',
])('leaves %j alone', (text) => expect(redact(text)).toBe(text));

test('masks any password in a URL that stands alone', () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom('https://user:', 'ssh://user:', 'user:'), (odd, start) => {
      expect(redact(`${start}Qq${odd}Zz@example.com${start === 'user:' ? ':' : '/'}r.git`)).not.toMatch(/Qq|Zz/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(['://', 'a:b@', '@', ' ', 'a', 'a:@a.', '?token=', 'ghp_', '-----BEGIN PRIVATE KEY-----', ' a:a'])(
  'gets through a megabyte of %j',
  (piece) => {
    for (const start of ['', 'https://a', 'a:']) {
      expect(redact(`${start}${piece.repeat(2 ** 20 / piece.length)} @ ${github}`)).not.toContain(github);
    }
  },
);

test('reaches every string of a JSON value', () => {
  expect(redactJson({ list: [{ text: github }], count: 1 })).toEqual({ list: [{ text: '[redacted]' }], count: 1 });
});

test('leaves a JSON log line valid', () => {
  const texts = [
    `first\n${github}`,
    'at "https://example.com/?token=abcdef12"',
    `-----BEGIN PRIVATE KEY-----\n${'abcdef12'.repeat(8)}\n"`,
    `csign_${'abcdef12'.repeat(8)}`,
    'https://user:abcdef12\\@example.com',
  ];
  const line = redact(JSON.stringify(texts));
  expect(line).not.toMatch(/ghp_|abcdef12/);
  expect(JSON.parse(line)).toHaveLength(texts.length);
});
