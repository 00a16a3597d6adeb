import { expect, test } from 'vitest';
import { createProduct } from '../testing/product';
import { tools } from '../tools/registry';
import { crash } from './testing/processes';
import { READS, UNDO, WRITES } from './testing/scenarios';
import { repeatedActions, sitesOf, untruth } from './testing/sites';

const SCENARIOS = [...WRITES, UNDO];

test('the scenarios cover every tool', () => {
  expect(new Set([...WRITES, ...READS].map(({ tool }) => tool))).toEqual(new Set(Object.keys(tools)));
});

test.for([
  { moment: 'before', depth: 0, name: 'the server is killed, and the git that it started goes on' },
  { moment: 'after', depth: Infinity, name: 'the server and all its processes are killed' },
] as const)('at each step of each tool, $name', { timeout: 900_000 }, async ({ moment, depth }, { onTestFinished }) => {
  const product = createProduct({ COUNTERSIGN_MAX_GIT_PROCESSES: '400', COUNTERSIGN_MAX_NETWORK_PROCESSES: '200' });
  onTestFinished(() => product.remove());
  const sites = sitesOf(product);
  await product.start();
  const [admin, agent] = await Promise.all([product.addPerson('admin'), product.addAgent('builder')]);
  const rehearsals = await Promise.all(SCENARIOS.map((scenario) => sites.rehearse(scenario, agent, admin)));

  // One call for each step, each held at its step, so that one kill serves them all.
  const trials = [];
  for (const [index, rehearsal] of rehearsals.entries()) {
    const held = rehearsal.steps.map(async (verb, step) => {
      const site = await sites.create(SCENARIOS[index]);
      const run = await sites.ready(site, agent, admin);
      sites.git.hold(site.name, moment, step + 1);
      onTestFinished(() => sites.git.release(site.name));
      return { site, rehearsal, call: run(), name: `${site.scenario.name}, ${moment} step ${step + 1} (${verb})` };
    });
    trials.push(...(await Promise.all(held)));
  }
  expect(trials.length).toBeGreaterThan(SCENARIOS.length);
  const calls = await Promise.all(trials.map(({ call }) => call));
  await expect
    .poll(() => trials.filter(({ site }) => !sites.git.isHeld(site.name)).map(({ name }) => name))
    .toEqual([]);
  await crash(product, depth);
  await product.start();
  for (const { site } of trials) sites.git.release(site.name);

  for (const [index, { site, rehearsal, name }] of trials.entries()) {
    const { status, error } = await admin.settled(await admin.get(calls[index]));
    const state = await site.state();
    // The plan of a fetch cannot say what will arrive, so nothing shows that all of it did.
    const happened = state === rehearsal.after && site.scenario.tool !== 'git_fetch';
    expect.soft(status, `${name}: ${error?.message}`).toBe(happened ? 'succeeded' : 'interrupted');
    expect.soft(untruth(status, state, rehearsal), name).toBeUndefined();
    expect.soft(repeatedActions(site, rehearsal), name).toEqual([]);
    if (status === 'succeeded' || state === rehearsal.before) continue;

    // What is half done can be taken back. A pull may have fetched, and that stays.
    const withoutRemotes = (text: string) => text.replace(/.*refs\/remotes.*\n/g, '');
    if (withoutRemotes(state) === withoutRemotes(rehearsal.before)) continue;
    const undone = await admin.request('POST', `/calls/${calls[index].id}/undo`);
    if (undone.status === 200) await admin.settled(undone.body);
    expect
      .soft(withoutRemotes(await site.state()), `undo of ${name}: ${undone.text.slice(0, 300)}`)
      .toBe(withoutRemotes(rehearsal.before));
  }
  console.info(`Killed at ${trials.length} steps of ${SCENARIOS.length} scenarios.`);
  await product.cli('audit', 'verify');
});
