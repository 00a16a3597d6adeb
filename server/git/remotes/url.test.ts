import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolError } from '../../errors';
import { redact } from '../../redact';
import { parseRemote } from './url';

function refusal(text: string) {
  try {
    parseRemote(text);
  } catch (error) {
    expect(error).toBeInstanceOf(ToolError);
    return error as ToolError;
  }
}

test.each([
  'https://github.com/acme/app',
  ' HTTPS://GitHub.com:443/acme/app.git/\n',
  'http://someone@www.github.com./acme//app/.git',
  'https://github.com/other/../%61cme/./app.git',
  'https://ｇithub.com/acme%2Fapp',
  'ssh://git@ssh.github.com:443/acme/app.git',
  'git://github.com/acme/app',
  'git@GITHUB.com:acme/app.git',
  'git@github.com:/acme/app',
  'git@github.com:~/acme/app',
])('%j has the one name that rules see', (text) => expect(parseRemote(text).canonical).toBe('github.com/acme/app'));

test.each([
  ['https://gіthub.com/a', 'https://xn--gthub-n2e.com/a', 'xn--gthub-n2e.com/a'],
  ['git@bücher.example:a', 'git@xn--bcher-kva.example:a', 'xn--bcher-kva.example/a'],
  ['http://0x7f.1:8080/a', 'http://127.0.0.1:8080/a', '127.0.0.1/a'],
  ['ssh://git@[0:0::1]:22/a', 'ssh://git@[::1]:22/a', '[::1]/a'],
  ['https://org@dev.azure.com/org/My%20App', 'https://org@dev.azure.com/org/My%20App', 'dev.azure.com/org/My App'],
  ['file://localhost/srv/a b%20c.git', 'file:///srv/a b%20c.git', '/srv/a b c'],
])('%j is shown as git will get it', (text, url, canonical) => {
  expect(parseRemote(text)).toMatchObject({ url, canonical });
});

test.each([
  '',
  'hello',
  '/srv/app',
  'example.com:app',
  '--upload-pack=x',
  'ext::sh -c x',
  'git@ext::x',
  'ftp://example.com/a',
  'constructor://example.com/a',
  'https://',
  'https:///a',
  'https://example.com:99999/a',
  'https://example.com\\@other.example/a',
  'https://example.com#@other.example/a',
  'https://example.com/a?b',
  'https://example.com/a%0Ab',
  'https://example.com/\u202Ea',
  'ssh://-oProxyCommand=x/a',
  'ssh://-user@example.com/a',
  'ssh://%2Dx/a',
  'ssh://git@example.com:acme/app',
  'ssh://example.com/a@[other.example]/b',
  'git@-host:a',
  'git@example.com:-a',
  'git@example.com:',
  'file://relative/path',
])('refuses %j', (text) => expect(refusal(text)?.code).toBe('invalid-url'));

test.each([
  'https://user:SECRET@example.com/a',
  'https://:SECRET@example.com/a',
  'https://user:SE/CR ET@example.com/a',
  'ssh://user:SECRET@example.com/a',
  'user:SECRET@example.com:a',
  'https://ghp_SECRET@example.com/a',
  `https://${'SECRET'.repeat(6)}@example.com/a`,
  'https://example.com/a?access_token=SECRET',
])('refuses %j, and neither the error nor the record repeats the secret', (text) => {
  expect(refusal(text)?.message).toMatch(/password or token/);
  expect(refusal(text)?.message + redact(text)).not.toMatch(/SE|ET/);
});

test('whatever it accepts is stable, holds no option and has the host that a URL parser finds', () => {
  const piece = fc.constantFrom(...'a B.c 1 - . .. / : @ [ ] ::1 % %2f %40 ? # \\ ~ é .git 22'.split(' '), ' ', '\n');
  const start = fc.constantFrom(
    'https://',
    'https://h/',
    'ssh://',
    'ssh://u@h',
    'git://',
    'file:///',
    'git@',
    'u@h:',
    '',
  );
  let accepted = 0;
  fc.assert(
    fc.property(start, fc.array(piece, { maxLength: 7 }), (head, pieces) => {
      const text = head + pieces.join('');
      if (refusal(text)) return;
      accepted++;
      const remote = parseRemote(text);
      expect(parseRemote(remote.url)).toEqual(remote);
      expect(remote.url).not.toMatch(/^-|\n/);
      expect(remote.host).toMatch(/^(?!-)[!-~]*$/);
      if (remote.transport === 'https')
        expect(new URL(remote.url)).toMatchObject({ hostname: remote.host, password: '' });
    }),
    { seed: 7, numRuns: 10_000 },
  );
  expect(accepted).toBeGreaterThan(1000);
});
