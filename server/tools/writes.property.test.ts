import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolError } from '../errors';
import { createSandbox, type Sandbox } from '../git/testing/sandbox';
import { expectEffects, objectFiles, stateOf } from './testing/repository-state';

// A longer search: PROPERTY_RUNS=500 PROPERTY_SEED=7 npx vitest run writes.property
const numRuns = Number(process.env.PROPERTY_RUNS ?? 15);
const seed = Number(process.env.PROPERTY_SEED ?? 20270102);

/** Some are each other's folders, so that files and folders swap places. `*.log` is ignored. */
const NAMES = ['a', 'a/b', 'a/b/c', 'd/e', 'd/f.log', 'x.log', 'ü ñ.txt', '[id].ts', '-n', 'new\nline', ':q"*'];
const CONTENTS = [
  'one\n',
  'two\n',
  'one\n2\n3\n4\n5\n',
  '1\n2\n3\n4\nfive\n',
  'dos\r\nline\r\n',
  '\0\xff\xfebinary',
  '',
  'no end',
];
const REVISIONS = ['HEAD', 'HEAD~1', 'main', 'side', 'old'];

const name = fc.constantFrom(...NAMES);
const edit = fc.record({
  name,
  kind: fc.constantFrom('file', 'file', 'file', 'executable', 'private', 'link', 'remove', 'folder'),
  content: fc.constantFrom(...CONTENTS),
});
const edits = (minLength: number, maxLength: number) => fc.array(edit, { minLength, maxLength });
const paths = fc.array(fc.oneof(name, fc.constantFrom('.', '.', 'd', '*.t*')), { minLength: 1, maxLength: 2 });
const revision = fc.constantFrom(...REVISIONS);
const callOf = (tool: string, params: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ tool: fc.constant(tool), params: fc.record(params) });
const call = fc.oneof(
  callOf('git_add', { paths }),
  callOf('git_commit', { message: fc.constant('work'), files: fc.option(paths, { freq: 2 }) }),
  callOf('git_merge', { branch: fc.constantFrom('side', 'side', 'main') }),
  callOf('git_reset', { mode: fc.constantFrom('soft', 'mixed', 'hard', 'hard'), ref: revision }),
  callOf('git_restore', { paths, staged: fc.boolean(), source: fc.option(revision, { freq: 2 }) }),
  callOf('git_stash', { action: fc.constant('push'), includeUntracked: fc.boolean() }),
  callOf('git_stash', { action: fc.constant('pop') }),
  callOf('git_branch_delete', { name: fc.constantFrom('side', 'old') }),
  callOf('git_branch', { name: fc.constant('made'), from: revision }),
  callOf('git_checkout', { ref: revision }),
);
const scenario = fc.record({
  base: edits(3, 8),
  side: edits(1, 3),
  main: edits(1, 3),
  stashed: edits(0, 2),
  staged: edits(0, 2),
  unstaged: edits(0, 3),
  announce: fc.constantFrom(false, false, false, true),
  calls: fc.array(call, { minLength: 3, maxLength: 6 }),
});

type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

function apply(top: string, changes: Edit[]) {
  for (const { name, kind, content } of changes) {
    const parts = name.split('/');
    for (let depth = 1; depth < parts.length; depth++) {
      const parent = path.join(top, ...parts.slice(0, depth));
      if (fs.lstatSync(parent, { throwIfNoEntry: false })?.isDirectory() === false) fs.unlinkSync(parent);
      fs.mkdirSync(parent, { recursive: true });
    }
    const file = path.join(top, name);
    if (fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) fs.unlinkSync(file);
    fs.rmSync(file, { recursive: true, force: true });
    if (kind === 'link') fs.symlinkSync(content.length % 2 ? 'd' : '../outside', file);
    else if (kind === 'folder') fs.mkdirSync(file, 0o700);
    else if (kind !== 'remove')
      fs.writeFileSync(file, content, {
        encoding: 'latin1',
        mode: { executable: 0o755, private: 0o600 }[kind as string],
      });
  }
}

function build(box: Sandbox, layers: Record<string, any>) {
  const repo = box.emptyRepository(`echo '*.log' >.git/info/exclude`);
  const commit = 'git commit -q --allow-empty -m';
  for (const [layer, then] of [
    ['base', `git add -A; ${commit} base; git branch old; git checkout -qb side`],
    ['side', `git add -Af; ${commit} side; git checkout -qf main`],
    ['main', `git add -A; ${commit} main`],
    ['stashed', 'git stash -qu || true'],
    ['staged', 'git add -A'],
    ['unstaged', layers.announce ? 'git add -N --ignore-removal . || true' : ':'],
  ]) {
    apply(repo.path, layers[layer]);
    repo.sh(then);
  }
  return repo.path;
}

test('planning changes nothing, the stated effects are the real ones, and undo restores every byte', {
  timeout: numRuns * 20_000,
}, async () => {
  const box = await createSandbox();
  fs.mkdirSync(path.join(box.workspace, 'outside'));
  const ran = new Set<string>();

  async function undo(top: string, callId: string, expected: ReturnType<typeof stateOf>) {
    const [before, objects] = [stateOf(box, top), objectFiles(top)];
    const planned = await box.plan('undo', { callId }, top);
    expect(objectFiles(top)).toEqual(objects);
    await planned.run();
    expect(stateOf(box, top)).toEqual(expected);
    expectEffects(planned.plan, before, expected);
    return planned.callId;
  }

  const property = fc.asyncProperty(scenario, async ({ calls, ...layers }) => {
    const top = build(box, layers);
    const done = [];
    for (const { tool, params } of calls) {
      const [before, objects] = [stateOf(box, top), objectFiles(top)];
      const planned = await box.plan(tool as any, params, top).catch((error) => {
        // A refusal is the tool's own. Git failing while a plan is made would be a fault.
        if (error.constructor !== ToolError) throw error;
      });
      expect(stateOf(box, top)).toEqual(before);
      expect(objectFiles(top)).toEqual(objects);
      if (!planned) continue;
      const failure = await planned.run().then(
        () => undefined,
        (error) => error,
      );
      const after = stateOf(box, top);
      // Where a file and a folder swap places, `git switch` can be more careful than it need be.
      if (tool === 'git_checkout' && /would be removed by checkout/.test(failure?.message)) {
        expect(after).toEqual(before);
        continue;
      }
      if (planned.plan.warnings.some(({ code }) => code === 'conflicts')) expect(failure?.code).toBe('merge-conflict');
      else if (failure) throw failure;
      expectEffects(planned.plan, before, after);
      ran.add(tool);
      done.push({ callId: planned.callId, before, after });
    }

    box.sh(
      'git reflog expire --expire=now HEAD $(git for-each-ref --format="%(refname)" refs/heads); git gc -q --prune=now',
      top,
    );
    let last: string | undefined;
    for (const { callId, before } of done.toReversed()) last = await undo(top, callId, before);
    if (last) await undo(top, last, done[0].after);
    box.sh('git fsck --strict --no-dangling', top);
    expect(fs.readdirSync(path.join(box.workspace, 'outside'))).toEqual([]);
  });
  await fc.assert(property, { numRuns, seed, endOnFailure: !process.env.PROPERTY_SHRINK });
  expect(ran.size).toBe(9);
});
