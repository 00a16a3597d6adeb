import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Api } from '../../testing/api';
import type { Product } from '../../testing/product';
import type { Scenario } from './scenarios';
import { FIXED_DATES, watchGit } from './watched-git';

const BASE = `git init -q --template= --bare origin.git; git init -q --template= app; cd app
  echo a >a; echo b >b; git add .; git commit -qm first
  git switch -qc side; echo side >side; git add .; git commit -qm side; git switch -q main
  echo c >c; git add .; git commit -qm second; git remote add origin ../origin.git; git push -qu origin main`;

/** All that a call may change, with nothing of where the site is. */
const STATE = `ls -A; git --git-dir=origin.git for-each-ref
  for repo in app copy; do test -e $repo/.git || continue; (cd $repo
    cat .git/HEAD; git for-each-ref refs/heads refs/remotes; git ls-files --stage; git stash list --format=%T
    find . -name .git -prune -o -type f -exec cksum {} + | sort)
  done`;

/** Every other step of an approved call counts as an action. */
const LOOKS = /^(ls-|diff|rev-|cat-file|for-each-ref|status|show|log|config|merge-base|var$)/;

export type Sites = ReturnType<typeof sitesOf>;
export type Site = Awaited<ReturnType<Sites['create']>>;

/** What a scenario does when nothing disturbs it. */
export interface Rehearsal {
  before: string;
  after: string;
  steps: string[];
}

let made = 0;

/** Gives each call a repository and a remote of its own, so that git's steps and their effects are that call's. */
export function sitesOf(product: Product) {
  const { box } = product;
  const git = watchGit(box);
  Object.assign(product.env, git.env);
  const templates = new Map<Scenario, Promise<string>>();
  const sh = async (script: string, cwd = box.root) =>
    (await promisify(execFile)('sh', ['-ec', `${FIXED_DATES}\n${script}`], { cwd, env: box.env })).stdout;

  async function create(scenario: Scenario) {
    const name = `site-${++made}`;
    const folder = path.join(box.workspace, name);
    const [repo, origin] = [`${folder}/app`, `file://${folder}/origin.git`];
    const template = `'${box.root}/${scenario.name}'`;
    if (!templates.has(scenario))
      templates.set(scenario, sh(`mkdir ${template}; cd ${template}; ${BASE}\n${scenario.prepare ?? ''}`));
    await templates.get(scenario);
    await sh(`cp -R ${template} ${folder}; cd ${repo}; git remote set-url origin ${origin}; git status -s`);
    const params = JSON.parse(
      JSON.stringify(scenario.params).replace('ORIGIN', origin).replace('COPY', `${folder}/copy`),
    );
    return {
      name,
      folder,
      repo,
      scenario,
      request: { tool: scenario.tool, params, repo, intent: name },
      state: () => sh(STATE, folder),
      steps: () => git.steps(name),
      remove: () => sh(`rm -rf ${folder}`),
    };
  }

  /** Brings the call to where one request from a person runs it, and returns that request. */
  async function ready(site: Site, agent: Api, admin: Api): Promise<() => Promise<any>> {
    const isUndo = site.scenario.tool === 'undo';
    const call = await agent.ok('POST', '/calls', { ...site.request, ...(isUndo && { tool: 'git_reset' }) });
    if (call.status !== 'pending') return async () => call;
    if (!isUndo) return () => admin.ok('POST', `/calls/${call.id}/approve`, { digest: call.plan.digest });
    await admin.approve(call);
    git.forget(site.name);
    return () => admin.ok('POST', `/calls/${call.id}/undo`);
  }

  async function rehearse(scenario: Scenario, agent: Api, admin: Api): Promise<Rehearsal> {
    const site = await create(scenario);
    const run = await ready(site, agent, admin);
    const before = await site.state();
    const call = await admin.settled(await run());
    if (call.status !== 'succeeded') throw new Error(`${scenario.name} is ${call.status}: ${call.error?.message}`);
    return { before, after: await site.state(), steps: site.steps() };
  }

  return { git, create, ready, rehearse };
}

/** The actions that git took more often than in the rehearsal. */
export function repeatedActions(site: Site, rehearsal: Rehearsal): string[] {
  const steps = site.steps();
  const count = (verbs: string[], verb: string) => verbs.filter((each) => each === verb).length;
  const actions = new Set(rehearsal.steps.filter((verb) => !LOOKS.test(verb)));
  return [...actions].filter((verb) => count(steps, verb) > count(rehearsal.steps, verb));
}

/** Why the status is not the truth about what is on disk, if it is not. */
export function untruth(status: string, state: string, { before, after }: Rehearsal): string | undefined {
  if (status === 'interrupted') return undefined;
  const expected = status === 'succeeded' ? after : before;
  if (state === expected) return undefined;
  const only = (these: string, those: string) => these.split('\n').filter((line) => !those.split('\n').includes(line));
  return `${status}, but it lacks [${only(expected, state)}] and has [${only(state, expected)}]`;
}
