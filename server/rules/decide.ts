import { type ActionClass, isDangerous, type Plan } from '../tools/plan';
import { globMatcher } from './globs';
import { hasLapsed, type Rule } from './rule';
import { isStrict, ONE_PERSON, type Ruling } from './ruling';

/** What rules are matched against. */
export interface Subject {
  agent: string;
  tool: string;
  actionClass: ActionClass;
  repo: string;
  plan: Plan;
}

export type Decide = (subject: Subject, now?: number) => Ruling;

/** The first tier with a matching rule decides. */
const TIERS: ((rule: Rule) => boolean)[] = [
  (rule) => rule.effect === 'deny',
  isStrict,
  (rule) => rule.effect === 'allow' && rule.expiresAt !== undefined,
  (rule) => rule.effect === 'ask',
  (rule) => rule.effect === 'allow',
];

/** Within a tier the most demanding rule is the one on record, and the id settles ties, so order never matters. */
const byDemand = (a: Rule, b: Rule) =>
  (b.approvals ?? 1) - (a.approvals ?? 1) ||
  Number(b.notOwner ?? false) - Number(a.notOwner ?? false) ||
  (a.id < b.id ? -1 : 1);

export function compileRules(rules: Rule[]): Decide {
  const compiled = rules
    .toSorted(byDemand)
    .map((rule) => ({ rule, tier: TIERS.findIndex((isIn) => isIn(rule)), matches: matcherOf(rule) }));
  compiled.sort((a, b) => a.tier - b.tier);
  return (subject, now = Date.now()) => {
    const dangerous = isDangerous(subject.plan);
    const mayAllow = (rule: Rule) =>
      !dangerous && !hasLapsed(rule, now) && !(rule.fromCall && subject.plan.pushesDefaultBranch);
    const matching = compiled.filter(
      ({ rule, matches }) => matches(subject) && (rule.effect !== 'allow' || mayAllow(rule)),
    );
    const [first] = matching;
    if (!first)
      return subject.actionClass === 'vcs.read' && !dangerous ? { ...ONE_PERSON, effect: 'allow' } : ONE_PERSON;
    const peers = matching.filter(({ tier }) => tier === first.tier).map(({ rule }) => rule);
    const timeouts = peers.flatMap(({ timeoutSeconds }) => timeoutSeconds ?? []);
    return {
      effect: first.rule.effect,
      approvals: first.rule.approvals ?? 1,
      notOwner: peers.some(({ notOwner }) => notOwner),
      timeoutSeconds: timeouts.length > 0 ? Math.min(...timeouts) : undefined,
      rule: first.rule,
    };
  };
}

const remotesOf = ({ remote, effects }: Plan) => [
  remote,
  ...effects.map((effect) => effect.kind === 'ref' && effect.remote),
];

function matcherOf(rule: Rule): (subject: Subject) => boolean {
  const among = (names: string[]) => (value: string) => names.includes(value) || names.includes('vcs.*');
  const matchers = [
    check(rule.agent, among, (subject) => [subject.agent]),
    check(rule.tool, among, (subject) => [subject.tool]),
    check(rule.actionClass, among, (subject) => [subject.actionClass]),
    check(rule.repo, globMatcher, (subject) => [subject.repo]),
    check(rule.branch, globMatcher, ({ plan }) => [plan.branch]),
    // Hosts treat Acme/App and acme/app as one repository.
    check(
      rule.remote,
      (globs) => globMatcher(globs, true),
      ({ plan }) => remotesOf(plan),
    ),
  ].flat();
  return (subject) => matchers.every((matches) => matches(subject));
}

/** A matcher that is left out checks nothing; one that is given fails on a plan without that fact. */
function check(
  given: string | string[] | undefined,
  compile: (patterns: string[]) => (value: string) => boolean,
  factsOf: (subject: Subject) => (string | false | undefined)[],
) {
  if (given === undefined) return [];
  const matches = compile([given].flat());
  return [(subject: Subject) => factsOf(subject).some((fact) => fact && matches(fact))];
}
