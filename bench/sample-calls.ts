import type { Actor, EventDraft } from '../server/audit/event';
import type { Opening, Patch } from '../server/calls/record';
import { sha256 } from '../server/json';

const HOST = 'history';
const AGENTS = ['builder', 'reviewer', 'release-bot', 'docs-writer', 'migrator', 'triage', 'test-fixer', 'upgrader'];
const PEOPLE = ['operator', 'admin', 'release-manager', 'on-call'].map((role) => `${role}@example.com`);
const PROJECTS = ['billing', 'web', 'api', 'mobile', 'infra', 'search', 'auth', 'docs'];
const VERBS = ['Fix', 'Add', 'Remove', 'Rename', 'Speed up', 'Document', 'Test', 'Upgrade'];
const THINGS = [
  'the retry loop',
  'invoice export',
  'Übersicht page',
  'login form',
  '100% rollout',
  'user_id index',
  '検索',
];
const READS = ['git_status', 'git_status', 'git_diff', 'git_log'] as const;
const WRITES = ['git_add', 'git_commit', 'git_commit', 'git_branch', 'git_checkout', 'git_push'] as const;

/**
 * The events of one made-up call, the same for the same number, all within `span` milliseconds of `time`.
 * Each agent keeps to a few of 40 repositories, so some pairs of common values never meet.
 */
export function sampleCall(number: number, time: number, span: number): (EventDraft & { at: Date })[] {
  const hash = sha256(String(number));
  const roll = (place: number, sides: number) => Number.parseInt(hash.slice(4 * place, 4 * place + 4), 16) % sides;
  const pick = <Item>(place: number, items: readonly Item[]) => items[roll(place, items.length)] as Item;
  const callId = hash.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
  const agent = pick(0, AGENTS);
  const project = `${pick(0, PROJECTS)}-${roll(1, 5)}`;
  const tool = pick(2, [...READS, ...WRITES]);
  const actionClass = (READS as readonly string[]).includes(tool)
    ? 'vcs.read'
    : tool === 'git_push'
      ? 'vcs.remote'
      : 'vcs.write';
  const ticket = `${pick(0, PROJECTS).toUpperCase()}-${Math.floor(number / 40)}`;
  const branch = roll(3, 3) === 0 && tool !== 'git_branch' ? 'main' : `feature/${ticket.toLowerCase()}`;
  const message = `${pick(4, VERBS)} ${pick(5, THINGS)}`;
  const [oldCommit, newCommit] = [hash.slice(0, 40), hash.slice(24)];
  const paramsByTool: Record<string, Opening['params']> = {
    git_add: { paths: [`src/${pick(6, PROJECTS)}/file-${roll(7, 500)}.ts`] },
    git_commit: { message },
    git_branch: { name: branch },
    git_checkout: { ref: branch },
    git_push: { remote: 'origin', branch },
  };
  const isRead = actionClass === 'vcs.read';
  const summary = `${tool.charAt(4).toUpperCase()}${tool.slice(5)} ${isRead ? `of ${project}` : branch}`;
  const remote = tool === 'git_push' ? `git.example.com/acme/${project}` : undefined;
  const plan = { digest: hash, summary, command: tool.replace('_', ' '), effects: [], warnings: [], undoable: false };
  const opening: Opening = {
    tool,
    actionClass,
    agent,
    node: HOST,
    params: paramsByTool[tool] ?? {},
    intent: isRead ? null : `${message} for ${ticket}`,
    repo: `/srv/projects/${project}`,
    lockKey: `/srv/projects/${project}/.git`,
    fingerprint: hash,
    facts: isRead ? {} : { ref: `refs/heads/${branch}`, commit: newCommit },
    plan: isRead ? plan : { ...plan, branch, remote, oldCommit, newCommit },
    ruling: { effect: isRead ? 'allow' : 'ask', rule: null, approvals: 1, notOwner: false },
    status: isRead ? 'approved' : 'pending',
  };

  const system: Actor = { kind: 'system', name: HOST };
  const person: Actor = { kind: 'user', name: pick(8, PEOPLE), via: 'password' };
  const later = new Date(time + Math.min(span, 2000 * 1.08 ** roll(9, 90)));
  const step = (data: Patch, actor = system, at = later, name: string | undefined = data.status) =>
    ({ type: `call.${name}`, actor, callId, data, at }) as const;
  const decided = (verdict: 'approve' | 'deny'): Patch => ({
    decisions: [{ verdict, by: person.name, via: 'password', at: later.toISOString(), digest: hash }],
    decidedAt: later.toISOString(),
  });
  const ended = (status: 'denied' | 'expired' | 'failed'): Patch => ({
    status,
    error: { code: status, message: `The call ${status}.` },
  });

  const submitted = step(opening, { kind: 'agent', name: agent }, new Date(time), 'submitted');
  const running = step({ status: 'running' });
  if (isRead) return [submitted, running, step({ status: 'succeeded', returned: { bytes: roll(10, 9000), hash } })];
  const luck = roll(10, 100);
  if (luck < 2) return [submitted, step(ended('expired'))];
  if (luck < 8) return [submitted, step({ ...decided('deny'), ...ended('denied') }, person)];
  const approved = step({ ...decided('approve'), status: 'approved' }, person);
  return [
    submitted,
    approved,
    running,
    step(luck < 12 ? ended('failed') : { status: 'succeeded', result: { message: summary } }),
  ];
}
