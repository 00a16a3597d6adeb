import fs from 'node:fs';
import os from 'node:os';
import { afterAll, expect, test } from 'vitest';
import { Workspace } from './workspace';

const root = fs.realpathSync(fs.mkdtempSync(`${os.tmpdir()}/countersign-`));
afterAll(() => fs.rmSync(root, { recursive: true }));
for (const folder of ['ws/a/deep', 'ws/b', 'ws/data', 'ws-other', 'second'])
  fs.mkdirSync(`${root}/${folder}`, { recursive: true });
const links = { 'ws/out': '../ws-other', 'ws/dangling': '../none/yet', 'ws/a/to-b': '../b', 'ws/loop': 'loop' };
for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, `${root}/${link}`);

const base = { home: root, workspaces: [`${root}/ws`, `${root}/second`], dataDir: `${root}/ws/data` };
const agents = {
  plain: new Workspace(base),
  rooted: new Workspace({ ...base, root: `${root}/ws/a` }),
  mapped: new Workspace({
    ...base,
    maps: [
      { agentPath: '/app/', serverPath: `${root}/ws/a` },
      { agentPath: '/app/lib', serverPath: `${root}/second` },
      { agentPath: '/beyond', serverPath: `${root}/ws-other` },
    ],
  }),
};

test.each([
  ['plain', 'a/new/er', 'ws/a/new/er'],
  ['plain', `${root}/second/x/`, 'second/x'],
  ['plain', 'a/to-b/x', 'ws/b/x'],
  ['plain', 'a/to-b/../x', 'ws/x'],
  ['plain', '~/ws/a', 'ws/a'],
  ['plain', 'loop', 'ws/loop'],
  ['rooted', 'deep', 'ws/a/deep'],
  ['mapped', '/app/deep', 'ws/a/deep'],
  ['mapped', '/app/lib/x', 'second/x'],
  ['mapped', 'deep', 'ws/a/deep'],
])('for the %s agent, %s is %s', (agent, given, real) => {
  expect(agents[agent].resolve(given)).toBe(`${root}/${real}`);
});

test.each([
  ['plain', '~', '--workspace'],
  ['plain', '..', '--workspace'],
  ['plain', `${root}/ws-other`, '--workspace'],
  ['plain', 'out/x', '--workspace'],
  ['plain', 'none/../out/x', '--workspace'],
  ['plain', 'dangling/x', '--workspace'],
  ['plain', 'data/x', 'data folder'],
  ['rooted', '../b', '--root'],
  ['rooted', 'to-b', '--root'],
  ['mapped', '/app/to-b', '--map'],
  ['mapped', '/application', '--map'],
  ['mapped', `${root}/ws/b`, '--map'],
  ['mapped', '/beyond', '--workspace'],
])('for the %s agent, %s is outside', (agent, given, advice) => {
  expect(() => agents[agent].resolve(given)).toThrow(
    expect.objectContaining({ code: 'outside-workspace', message: expect.stringContaining(advice) }),
  );
});

test('maps a server path back', () => {
  expect(agents.mapped.toAgent(`${root}/second/x`)).toBe('/app/lib/x');
});

test('a working tree that holds the data folder is out of reach', () => {
  agents.plain.confineTree(`${root}/ws/a`);
  expect(() => agents.plain.confineTree(`${root}/ws`)).toThrow('data folder');
});
