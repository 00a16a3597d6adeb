import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Queries } from '../db/database';
import { canonicalJson } from '../json';
import { compileRules, type Subject } from '../rules/decide';
import { literalGlob } from '../rules/globs';
import type { Definition, Rule } from '../rules/rule';
import { differenceOf, writtenRules } from '../rules/rulebook';
import type { Ruling } from '../rules/ruling';
import { actionClassSchema, isDangerous } from '../tools/plan';
import { type CallRecord, recordOf } from './record';

/** Of each class, so that a flood of reads cannot crowd out the writes. */
const CALLS_PER_CLASS = 1000;
const PAGE = 200;
const CHANGES_LISTED = 50;
const APPROVALS_TO_SUGGEST = 5;

async function* recentCalls(queries: Queries): AsyncGenerator<CallRecord & Subject> {
  for (const actionClass of actionClassSchema.options) {
    let before: number | undefined;
    for (let read = 0; read < CALLS_PER_CLASS; read += PAGE) {
      const where = { actionClass, seq: { lt: before } };
      const rows = await queries.call.findMany({
        where,
        orderBy: { seq: 'desc' },
        take: PAGE,
        select: { seq: true, state: true },
      });
      yield* rows.map(recordOf).filter((call): call is CallRecord & Subject => Boolean(call.plan && !call.undoOf));
      before = rows[PAGE - 1]?.seq;
      if (!before) break;
      await nextTurn();
    }
  }
}

function outcomeOf({ effect, approvals, notOwner }: Ruling): string {
  const terms = [approvals > 1 && `${approvals} people`, notOwner && 'not the owner'].filter(Boolean);
  return terms.length > 0 ? `${effect} ${terms.join(', ')}` : effect;
}

/** Which recent calls the written rules would decide differently if they were `wanted`. */
export async function replayWith(queries: Queries, wanted: Definition[]) {
  const current = await writtenRules(queries);
  const drafts: Rule[] = wanted.map((definition, index) => ({
    ...definition,
    id: `${index}`,
    author: '',
    createdAt: '',
  }));
  const [decideNow, decideThen] = [compileRules(current), compileRules(drafts)];
  const changed = [];
  let examined = 0;
  for await (const call of recentCalls(queries)) {
    examined++;
    const [before, after] = [outcomeOf(decideNow(call)), outcomeOf(decideThen(call))];
    const { id, seq, agent, status, createdAt } = call;
    if (before !== after)
      changed.push({ id, seq, agent, status, createdAt, summary: call.plan.summary, before, after });
  }
  const calls = changed.sort((a, b) => b.seq - a.seq).slice(0, CHANGES_LISTED);
  return { ...differenceOf(current, wanted), examined, changed: changed.length, calls };
}

function allowRuleFor({ agent, tool, repo, plan: { branch, remote } }: Subject): Definition {
  return {
    effect: 'allow',
    agent,
    tool,
    ...(tool !== 'git_clone' && { repo: literalGlob(repo) }),
    ...(tool === 'git_push' && branch && { branch: literalGlob(branch) }),
    ...(remote && { remote: literalGlob(remote) }),
  };
}

/** Allow rules for what people have approved often and never denied, and that no rule speaks of yet. */
export async function suggestRules(queries: Queries): Promise<{ rule: Definition; approved: number }[]> {
  const decide = compileRules(await writtenRules(queries));
  const tallies = new Map<string, { rule: Definition; approved: number; denied: boolean }>();
  for await (const call of recentCalls(queries)) {
    const verdicts = call.decisions.filter(({ via }) => via !== 'rule').map(({ verdict }) => verdict);
    if (verdicts.length === 0 || isDangerous(call.plan) || call.plan.pushesDefaultBranch || decide(call).rule) continue;
    const rule = allowRuleFor(call);
    const tally = tallies.get(canonicalJson(rule)) ?? { rule, approved: 0, denied: false };
    tallies.set(canonicalJson(rule), tally);
    if (verdicts.includes('deny')) tally.denied = true;
    else tally.approved++;
  }
  return [...tallies.values()]
    .filter(({ approved, denied }) => approved >= APPROVALS_TO_SUGGEST && !denied)
    .sort((a, b) => b.approved - a.approved)
    .map(({ rule, approved }) => ({ rule, approved }));
}
