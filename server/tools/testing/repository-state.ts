import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { Sandbox } from '../../git/testing/sandbox';
import type { Plan } from '../plan';

// Read with plain git and plain `fs`, so that the product's own readers are not their own judge.

const MERGE_FILES = ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE', 'SQUASH_MSG', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

function readFiles(top: string, folder = '', files: Record<string, string> = {}) {
  for (const name of fs.readdirSync(Buffer.from(`${top}/${folder}`, 'latin1'), 'latin1')) {
    if (name === '.git') continue;
    const file = folder + name;
    const location = Buffer.from(`${top}/${file}`, 'latin1');
    const stats = fs.lstatSync(location);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) files[file] = `link ${fs.readlinkSync(location, 'latin1')}`;
    else if (stats.isFile()) files[file] = `${mode} ${fs.readFileSync(location, 'latin1')}`;
    else {
      files[`${file}/`] = mode;
      readFiles(top, `${file}/`, files);
    }
  }
  return files;
}

/** All that an undo must bring back. */
export function stateOf(box: Sandbox, top: string) {
  const env = { ...box.env, GIT_OPTIONAL_LOCKS: '0' };
  const git = (...args: string[]) => spawnSync('git', args, { cwd: top, env, encoding: 'latin1' }).stdout;
  const [gitDir, commonDir] = git('rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir').split('\n');
  const read = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, 'latin1') : null);
  const index: Record<string, string[]> = {};
  for (const [, entry, file, flags] of git('ls-files', '-s', '-v', '-z', '--debug').matchAll(
    /(.*?)\t([^\0]*)\0[^\0]*?flags: (\w+)\n/g,
  )) {
    index[file] = [...(index[file] ?? []), entry + (Number.parseInt(flags, 16) & 0x2000_0000 ? ' intent' : '')];
  }
  const refs = git('for-each-ref', '--format=%(refname) %(objectname)').split('\n').slice(0, -1);
  const hasStash = refs.some((line) => line.startsWith('refs/stash '));
  return {
    head: read(`${gitDir}/HEAD`)!.replace('ref: ', '').trim(),
    refs: Object.fromEntries(refs.map((line) => line.split(' '))) as Record<string, string>,
    stash: hasStash ? git('stash', 'list', '--date=raw', '--format=%H %gd %gs') : '',
    merge: MERGE_FILES.map((name) => read(`${gitDir}/${name}`)),
    config: read(`${commonDir}/config`)!
      .split('\n')
      .map((line) => line.trim())
      .sort(),
    index,
    files: readFiles(top),
  };
}

export type RepositoryState = ReturnType<typeof stateOf>;

export const objectFiles = (top: string) => fs.readdirSync(path.join(top, '.git/objects'), { recursive: true }).sort();

const changedKeys = (a: Record<string, unknown>, b: Record<string, unknown>) =>
  Object.keys({ ...a, ...b }).filter((key) => String(a[key]) !== String(b[key]));

/** The plan's effects must be all that happened, and all of them must have. */
export function expectEffects({ effects }: Plan, before: RepositoryState, after: RepositoryState) {
  const counted = (area: string) => effects.find((effect) => effect.kind === 'files' && effect.area === area) as any;
  const files = changedKeys(before.files, after.files).filter((file) => !file.endsWith('/'));
  expect(files, 'files changed').toHaveLength(counted('worktree')?.count ?? 0);
  expect(changedKeys(before.index, after.index), 'index entries changed').toHaveLength(counted('index')?.count ?? 0);

  const refs = effects.filter((effect) => effect.kind === 'ref');
  const at = (state: RepositoryState, ref: string) => (ref === 'HEAD' ? state.head : (state.refs[ref] ?? null));
  expect(changedKeys(before.refs, after.refs).sort()).toEqual(
    refs
      .map(({ ref }) => ref)
      .filter((ref) => ref !== 'HEAD')
      .sort(),
  );
  for (const { ref, from, to, change } of refs) {
    expect(at(before, ref)).toBe(from);
    if (to || change === 'delete') expect(at(after, ref)).toBe(to);
  }
  const head = effects.find((effect) => effect.kind === 'head');
  if (head) expect([before.head, after.head]).toEqual([head.from, head.to]);
  else if (!refs.some(({ ref }) => ref === 'HEAD')) expect(after.head).toBe(before.head);
}

/** Runs a call, checks its effects, then undoes it and undoes the undo, checking each state. Ends after the call. */
export async function roundTrip(box: Sandbox, top: string, tool: any, params: object) {
  const before = stateOf(box, top);
  const call = await box.plan(tool, params, top);
  expect(stateOf(box, top), 'after planning').toEqual(before);
  const outcome = await call.run().catch((error) => (error.code === 'merge-conflict' ? error : Promise.reject(error)));
  const after = stateOf(box, top);
  expectEffects(call.plan, before, after);

  let callId = call.callId;
  for (const [from, to] of [
    [after, before],
    [before, after],
  ]) {
    const undo = await box.plan('undo', { callId }, top);
    await undo.run();
    expect(stateOf(box, top), to === before ? 'after the undo' : 'after undoing the undo').toEqual(to);
    expectEffects(undo.plan, from, to);
    callId = undo.callId;
  }
  return { ...call, outcome, lastCallId: callId };
}

export const dangersOf = ({ plan }: { plan: Plan }) =>
  plan.warnings.filter(({ level }) => level === 'danger').map(({ code }) => code);

export const filesShown = ({ evidence }: { evidence: any[] }, lost = false) =>
  evidence
    .filter((section) => section.kind === 'files' && Boolean(section.lost) === lost)
    .flatMap(({ files }) => files);
