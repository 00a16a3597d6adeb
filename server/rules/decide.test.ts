import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileRules } from './decide';
import { globMatcher, literalGlob } from './globs';

const SEEDED = { seed: 20270102, numRuns: 1000 };
const NOW = Date.parse('2030-01-01T00:00:00Z');
const FACTS = {
  agent: ['a', 'b'],
  tool: ['git_push', 'git_commit'],
  actionClass: ['vcs.read', 'vcs.write', 'vcs.remote'],
  repo: ['/r/one', '/r/two'],
  branch: ['main', 'feature/x'],
  remote: ['example.com/a', 'example.com/b'],
};
const facts = Object.fromEntries(Object.entries(FACTS).map(([name, values]) => [name, fc.constantFrom(...values)]));
const rarely = (arbitrary) =>
  fc.option(arbitrary, { nil: undefined, freq: 2 }).chain((value) => fc.constantFrom(value, undefined));
const matchers = fc.record(Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, rarely(fact)])));
const terms = fc.oneof(
  fc.constant({ effect: 'deny' }),
  fc.record({
    effect: fc.constant('allow'),
    expiresAt: fc.constantFrom(undefined, '2029-01-01T00:00:00Z', '2031-01-01T00:00:00Z'),
  }),
  fc.record({
    effect: fc.constant('ask'),
    approvals: rarely(fc.integer({ min: 1, max: 3 })),
    notOwner: rarely(fc.boolean()),
    timeoutSeconds: rarely(fc.nat(9)),
  }),
);
const ruleSets = fc
  .array(fc.tuple(matchers, terms), { maxLength: 8 })
  .map((all) => all.map(([a, b], id) => ({ id: `${id}`, ...a, ...b })));
const subjectOf = ({ branch, remote, ...call }, warnings = []) => ({
  ...call,
  plan: { branch, remote, effects: [], warnings },
});

test('precedence holds for any rules in any order', () => {
  const shuffled = ruleSets.chain((rules) =>
    fc.tuple(fc.constant(rules), fc.shuffledSubarray(rules, { minLength: rules.length })),
  );
  const property = fc.property(shuffled, fc.record(facts), ([rules, reordered], call) => {
    const matching = rules.filter((rule) =>
      Object.keys(FACTS).every((name) => !rule[name] || rule[name] === call[name]),
    );
    const having = (effect) => matching.filter((rule) => rule.effect === effect);
    const strict = having('ask').filter((rule) => rule.approvals > 1 || rule.notOwner);
    let expected: object = { effect: call.actionClass === 'vcs.read' ? 'allow' : 'ask', rule: null };
    if (having('allow').some((rule) => !rule.expiresAt)) expected = { effect: 'allow' };
    if (having('ask').length > 0) expected = { effect: 'ask', approvals: 1, notOwner: false };
    if (having('allow').some((rule) => Date.parse(rule.expiresAt) > NOW)) expected = { effect: 'allow' };
    if (strict.length > 0) {
      expected = {
        effect: 'ask',
        approvals: Math.max(...strict.map((rule) => rule.approvals ?? 1)),
        notOwner: strict.some((rule) => rule.notOwner),
      };
    }
    if (having('deny').length > 0) expected = { effect: 'deny' };

    const ruling = compileRules(rules)(subjectOf(call), NOW);
    expect(ruling).toMatchObject(expected);
    expect(compileRules(reordered)(subjectOf(call), NOW)).toEqual(ruling);
  });
  fc.assert(property, SEEDED);
});

test('no allow rule or grant passes a dangerous plan', () => {
  const property = fc.property(ruleSets, fc.record(facts), (rules, call) => {
    const decide = compileRules([...rules, { id: 'all', effect: 'allow' }]);
    expect(decide(subjectOf(call, [{ level: 'danger' }]), NOW).effect).not.toBe('allow');
  });
  fc.assert(property, SEEDED);
});

test('a remote matches in any case, and a matcher fails on a plan without that fact', () => {
  const decide = compileRules([{ id: '1', effect: 'deny', remote: 'github.com/acme/*' }]);
  expect(decide(subjectOf({ actionClass: 'vcs.remote', remote: 'github.com/Acme/App' })).effect).toBe('deny');
  expect(decide(subjectOf({ actionClass: 'vcs.write' })).effect).toBe('ask');
});

test.each([
  [['*'], 'feature/x', true],
  [['release/*'], 'release/1/2', false],
  [['release/**'], 'release/1/2', true],
  [['{main,master}'], 'master', true],
  [['!main'], 'main', false],
  [['!main'], 'feature/x', true],
  [['feature/**', '!feature/keep'], 'feature/keep', false],
  [['/srv/app/**'], '/srv/app', true],
  [['/srv/app/'], '/srv/app', true],
  [['/srv/**'], '/srv/.hidden/line\nbreak', true],
  [['**/app'], '/srv/app', true],
  [['/srv/app (copy)'], '/srv/app (copy)', true],
  [['c++'], 'ccc', false],
])('the globs %j on %j give %s', (globs, value, expected) => {
  expect(globMatcher(globs)(value)).toBe(expected);
});

test('a literal glob matches its own text and no other', () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab*?[]{},!()|+@.-^$\\" é'), minLength: 1, maxLength: 6 });
  const property = fc.property(name, name, (text, other) => {
    const matches = globMatcher([literalGlob(`/r/${text}`)]);
    expect([matches(`/r/${text}`), matches(`/r/${other}`)]).toEqual([true, text === other]);
  });
  fc.assert(property, SEEDED);
});
