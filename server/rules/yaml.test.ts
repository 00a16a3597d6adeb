import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PRESETS } from './presets';
import { fromYaml, toYaml } from './yaml';

test.each(PRESETS)('the preset "$name" survives a round trip', ({ rules }) => {
  expect(fromYaml(toYaml(rules))).toEqual(rules);
});

test.each([
  '\uFEFFrules:\r\n  - effect: deny\r\n    tool: git_push\r\n',
  '---\n# Mine\nrules:\n- {effect: Deny, tool: GIT_PUSH}\n',
  '- effect: deny\n  tool: git_push',
])('%j is read like a clean file', (text) => {
  expect(fromYaml(text)).toEqual([{ effect: 'deny', tool: 'git_push' }]);
});

test.each([
  ['brnach: main', 'line 3, column 5: Unknown key "brnach"'],
  ['branch: "release/[1"', 'line 3, column 13: branch: "release/[1" is not a valid glob'],
  ['branch: [main, "{a,b"]', '"{a,b" is not a valid glob'],
  ['branch: *-wip', 'line 3, column 13: Put a value that starts with * or ! in quotes'],
  ['branch: !main', 'in quotes'],
  ['branch: 1.10', 'put it in quotes'],
  ['branch: refs/heads/main', 'would never match'],
  ['remote: https://github.com/acme/app', 'would never match'],
  ['repo: ~/app', 'would never match'],
  ['tool: git_psuh', 'line 3, column 11: tool: Invalid option'],
  ['approvals: 2', 'approvals: Only an ask rule'],
  ['effect: allow', 'line 3, column 5: Map keys must be unique'],
])('a rule with %j is refused with its place', (line, message) => {
  expect(() => fromYaml(`rules:\n  - effect: deny\n    ${line}\n`)).toThrow(message);
});

test('an empty file does not remove every rule', () => {
  expect(() => fromYaml('# nothing\n')).toThrow('"rules: []" removes them all');
});

test('the example in the manual is valid', () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/rules.md', 'utf8'));
  expect(fromYaml(example)).toHaveLength(example.match(/effect:/g).length);
});
